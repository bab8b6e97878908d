#include "api/call.h"
#include "compare/ranking.h"
#include "result/json.h"
#include "result/store.h"

#include <stdlib.h>
#include <string.h>

static const struct vb_record *record_at(const struct vkbench_result *result, size_t index) {
    return index < result->result.record_count ? &result->result.records[index] : NULL;
}

enum vkbench_status vkbench_result_case(const struct vkbench_result *result, size_t index,
                                        struct vkbench_case *out, struct vkbench_error *error) {
    static const enum vkbench_outcome outcomes[VB_STATUS_COUNT] = {
        [VB_VERIFIED] = VKBENCH_VERIFIED, [VB_UNCHECKED] = VKBENCH_UNCHECKED, [VB_SKIPPED] = VKBENCH_SKIPPED,
        [VB_WRONG] = VKBENCH_WRONG,       [VB_FAILED] = VKBENCH_FAILED,
    };
    if (!result)
        return vb_api_missing("result", error);
    const struct vb_record *record = record_at(result, index);
    if (!record)
        return vb_api_give(out, NULL, 0, "case", index, error);
    struct vkbench_case ours = {
        .id = record->id,
        .outcome = outcomes[record->status],
        .revision = record->revision,
        .reason = record->reason,
        .work = record->work,
        .rate = vb_record_rate(record),
        .work_unit = record->work_unit,
    };
    return vb_api_give(out, &ours, sizeof ours, "case", index, error);
}

// Metric 0 is the primary one, and the others that have samples follow it.
static const struct vb_metric *metric_at(const struct vb_record *record, size_t index) {
    const struct vb_metric *primary = vb_record_find(record, record->primary);
    if (!vb_record_measured(record))
        return NULL;
    if (!index)
        return primary;
    for (size_t i = 0, seen = 0; i < record->metric_count; i++) {
        seen += &record->metrics[i] != primary && record->metrics[i].round_count;
        if (seen == index)
            return &record->metrics[i];
    }
    return NULL;
}

enum vkbench_status vkbench_result_figure(const struct vkbench_result *result, size_t case_index,
                                          size_t index, struct vkbench_figure *figure,
                                          struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    const struct vb_record *record = record_at(result, case_index);
    if (!record)
        return vb_api_return(error, VKBENCH_NOT_FOUND, "there is no case %zu", case_index);
    const struct vb_metric *metric = metric_at(record, index);
    if (!metric)
        return vb_api_give(figure, NULL, 0, "figure", index, error);
    struct vb_figure derived = vb_metric_figure(metric);
    if (!derived.rounds)
        return vb_api_return(error, VKBENCH_NO_MEMORY, "out of memory: a host allocation failed");
    struct vkbench_figure ours = {
        .name = metric->name,
        .unit = metric->unit,
        .note = metric->note,
        .median = derived.median,
        .spread = derived.spread,
        .rounds = (uint32_t)derived.rounds,
        .clock = metric->clock == VB_CLOCK_DEVICE ? VKBENCH_CLOCK_DEVICE : VKBENCH_CLOCK_HOST,
        .samples = metric->samples,
        .sample_count = metric->sample_count,
    };
    return vb_api_give(figure, &ours, sizeof ours, "figure", index, error);
}

enum vkbench_status vkbench_result_finding(const struct vkbench_result *result, size_t index,
                                           struct vkbench_finding *finding, struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    if (index >= result->result.header.findings.count)
        return vb_api_give(finding, NULL, 0, "finding", index, error);
    const struct vb_finding *stored = &result->result.header.findings.list[index];
    struct vkbench_finding ours = {
        .id = stored->id, .text = stored->text, .unit = stored->unit, .value = stored->value};
    return vb_api_give(finding, &ours, sizeof ours, "finding", index, error);
}

// Returns what is at a path such as "device.features.0", or NULL.
static const json_t *follow(const json_t *value, const char *path) {
    do {
        size_t length = strcspn(path, ".");
        char key[256];
        uint64_t index;
        if (length >= sizeof key)
            return NULL;
        VB_FORMAT(key, "%.*s", (int)length, path);
        bool is_index = vb_parse_count(key, &index) && index < json_array_size(value);
        value = is_index ? json_array_get(value, (size_t)index) : json_object_get(value, key);
        path += length;
    } while (*path++);
    return value;
}

enum vkbench_status vkbench_result_fact(const struct vkbench_result *result, const char *path,
                                        struct vkbench_fact *fact, struct vkbench_error *error) {
    if (!result || !path)
        return vb_api_missing(result ? "path" : "result", error);
    if (!result->facts)
        return vb_api_return(error, VKBENCH_NO_MEMORY, "out of memory: a host allocation failed");
    const json_t *value =
        strcmp(path, "complete") ? follow(result->facts, path) : json_boolean(result->result.complete);
    if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value))
        return vb_api_return(error, VKBENCH_NOT_FOUND, "the result has no text or number at \"%.200s\"",
                             path);
    struct vkbench_fact ours = {.text = json_string_value(value),
                                .number = json_is_true(value) ? 1 : json_number_value(value)};
    return vb_api_give(fact, &ours, sizeof ours, "fact", 0, error);
}

enum vkbench_status vkbench_result_load(const char *path, struct vkbench_result **result,
                                        struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    struct vb_api_call call;
    struct vkbench_result *made = vb_api_begin(&call, sizeof *made);
    bool ok = made && VB_REQUIRE(path, &call.error) && vb_result_load(&made->result, path, &call.error);
    if (ok && !vb_ranking_load(&made->result, &made->ranking))
        ok = vb_fail_memory(&call.error);
    if (ok)
        made->facts = vb_header_to_json(&made->result.header);
    else
        vkbench_result_free(made);
    *result = ok ? made : NULL;
    return vb_api_end(&call, ok, error);
}

enum vkbench_status vkbench_result_save(const struct vkbench_result *result, const char *path, char *saved,
                                        size_t saved_size, struct vkbench_error *error) {
    struct vb_api_call call;
    char used[VB_PATH_SIZE];
    vb_api_begin(&call, 0);
    bool ok = VB_REQUIRE(result, &call.error) && VB_REQUIRE(path, &call.error);
    ok = ok && vb_result_save_as(&result->result, path, used, &call.error);
    if (saved && saved_size)
        vb_format(saved, saved_size, "%s", ok ? used : "");
    return vb_api_end(&call, ok, error);
}

enum vkbench_status vkbench_result_replace(const struct vkbench_result *result, const char *path,
                                           struct vkbench_error *error) {
    struct vb_api_call call;
    vb_api_begin(&call, 0);
    bool ok = VB_REQUIRE(result, &call.error) && VB_REQUIRE(path, &call.error);
    ok = ok && vb_result_replace(&result->result, path, &call.error);
    return vb_api_end(&call, ok, error);
}

void vkbench_result_free(struct vkbench_result *result) {
    if (!result)
        return;
    vb_result_free(&result->result);
    vb_comparison_free(&result->ranking);
    json_decref(result->facts);
    free(result);
}
