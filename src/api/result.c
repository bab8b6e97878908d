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

// The primary one, then the others that have samples.
static const struct vb_metric *metric_at(const struct vb_record *record, size_t index) {
    const struct vb_metric *primary = vb_record_find(record, record->primary);
    if (!vb_record_measured(record))
        return NULL;
    for (size_t i = 0; index && i < record->metric_count; i++)
        if (&record->metrics[i] != primary && record->metrics[i].round_count && !--index)
            return &record->metrics[i];
    return index ? NULL : primary;
}

enum vkbench_status vkbench_result_figure(const struct vkbench_result *result, size_t case_index,
                                          size_t index, struct vkbench_figure *figure,
                                          struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    const struct vb_record *record = record_at(result, case_index);
    if (!record)
        return vb_api_not_found(error, "there is no case %zu", case_index);
    const struct vb_metric *metric = metric_at(record, index);
    if (!metric)
        return vb_api_give(figure, NULL, 0, "figure", index, error);
    struct vb_figure derived = vb_metric_figure(metric);
    struct vb_error cause;
    if (!derived.rounds)
        return vb_api_return(vb_fail_memory(&cause), &cause, error);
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
    const json_t *entry = json_array_get(vb_result_value(&result->result, NULL, "findings"), index);
    struct vkbench_finding ours = {
        .id = vb_api_text(entry, "id"),
        .text = vb_api_text(entry, "text"),
        .unit = vb_api_text(entry, "unit"),
        .value = json_number_value(json_object_get(entry, "value")),
    };
    return vb_api_give(finding, entry ? &ours : NULL, sizeof ours, "finding", index, error);
}

static const json_t *follow(const json_t *value, const char *path) {
    for (;; path++) {
        char key[256];
        uint64_t index;
        size_t length = strcspn(path, ".");
        if (length >= sizeof key)
            return NULL;
        VB_FORMAT(key, "%.*s", (int)length, path);
        value = vb_parse_count(key, &index) && index < json_array_size(value)
                    ? json_array_get(value, (size_t)index)
                    : json_object_get(value, key);
        path += length;
        if (!*path)
            return value;
    }
}

enum vkbench_status vkbench_result_fact(const struct vkbench_result *result, const char *path,
                                        struct vkbench_fact *fact, struct vkbench_error *error) {
    if (!result || !path)
        return vb_api_missing(result ? "path" : "result", error);
    const json_t *value = strcmp(path, "complete") ? follow(result->result.header, path)
                                                   : json_boolean(result->result.complete);
    if (!json_is_string(value) && !json_is_number(value) && !json_is_boolean(value))
        return vb_api_not_found(error, "the result has no text or number at \"%.200s\"", path);
    struct vkbench_fact ours = {
        .text = json_string_value(value),
        .number = json_is_true(value) ? 1 : json_number_value(value),
    };
    return vb_api_give(fact, &ours, sizeof ours, "fact", 0, error);
}

static bool load(struct vkbench_result *result, const char *path, struct vb_error *error) {
    size_t pairs;
    return VB_REQUIRE(path, error) && vb_result_load(&result->result, path, error) &&
           (vb_ranking_load(&result->result, &result->ranking, &pairs) || vb_fail_memory(error));
}

enum vkbench_status vkbench_result_load(const char *path, struct vkbench_result **result,
                                        struct vkbench_error *error) {
    if (!result)
        return vb_api_missing("result", error);
    struct vb_error cause;
    struct vkbench_result *made = calloc(1, sizeof *made);
    struct vb_locale locale;
    vb_locale_enter(&locale);
    bool ok = made ? load(made, path, &cause) : vb_fail_memory(&cause);
    vb_locale_leave(&locale);
    if (!ok)
        vkbench_result_free(made);
    *result = ok ? made : NULL;
    return vb_api_return(ok, &cause, error);
}

static bool save(const struct vb_result *result, const char *out, char path[VB_PATH_SIZE],
                 struct vb_error *error) {
    size_t length = strlen(out);
    // A file that is taken is no reason to lose a result, so only other names are put to the test.
    bool taken = length < VB_PATH_SIZE && vb_path_kind(out) == VB_PATH_FILE;
    vb_format(path, VB_PATH_SIZE, "%s", out);
    return (taken || vb_result_choose_path(result, out, path, error)) && vb_result_save(result, path, error);
}

enum vkbench_status vkbench_result_save(const struct vkbench_result *result, const char *path, char *saved,
                                        size_t saved_size, struct vkbench_error *error) {
    struct vb_error cause;
    char used[VB_PATH_SIZE];
    struct vb_locale locale;
    vb_locale_enter(&locale);
    bool ok =
        VB_REQUIRE(result, &cause) && VB_REQUIRE(path, &cause) && save(&result->result, path, used, &cause);
    vb_locale_leave(&locale);
    if (saved && saved_size)
        vb_format(saved, saved_size, "%s", ok ? used : "");
    return vb_api_return(ok, &cause, error);
}

enum vkbench_status vkbench_result_replace(const struct vkbench_result *result, const char *path,
                                           struct vkbench_error *error) {
    struct vb_error cause;
    struct vb_text text = {0};
    struct vb_locale locale;
    vb_locale_enter(&locale);
    bool ok = VB_REQUIRE(result, &cause) && VB_REQUIRE(path, &cause) &&
              vb_result_write(&result->result, &text, &cause) &&
              vb_file_replace(path, text.data, text.length, &cause);
    vb_locale_leave(&locale);
    vb_text_free(&text);
    return vb_api_return(ok, &cause, error);
}

void vkbench_result_free(struct vkbench_result *result) {
    if (!result)
        return;
    vb_result_free(&result->result);
    vb_comparison_free(&result->ranking);
    free(result);
}
