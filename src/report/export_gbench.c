// Google Benchmark gives a skipped case a time of 0, which its readers plot, and its compare.py fails on an
// entry with no time. So a case without a time goes in a list of its own.
#include "report/export.h"
#include "report/figures.h"

#include <jansson.h>
#include <stdlib.h>

static json_t *context_json(const struct vb_result *result) {
    return json_pack("{ss ss si s[] ss ss ss ss sb}", "date", result->header.started, "executable", "vkbench",
                     "json_schema_version", 1, "caches", "vkbench_version", result->header.tool.version,
                     "device", result->header.device.name, "device_type", result->header.device.type,
                     "driver", result->header.device.driver, "complete", result->complete);
}

// Jansson's setters return nonzero if either side is NULL, so these build first and check once.
static int add_timed(json_t *list, const struct vb_record *record, const struct vb_metric *primary) {
    struct vb_figure figure = vb_metric_figure(primary);
    json_int_t iterations = (json_int_t)primary->sample_count * VB_MAX(record->batch, 1);
    // clang-format off
    json_t *entry = json_pack("{ss ss ss si si si sI sf sf ss}",
                              "name", record->id, "run_name", record->id, "run_type", "iteration",
                              "repetitions", 1, "repetition_index", 0, "threads", 1, "iterations", iterations,
                              "real_time", figure.median, "cpu_time", figure.median, "time_unit", "ns");
    // clang-format on
    double rate = vb_record_rate(record);
    int failed = 0;
    if (rate > 0)
        failed |= json_object_set_new(
            entry, strcmp(record->work_unit, "B") ? "items_per_second" : "bytes_per_second", json_real(rate));
    const char *vendor = record->vendor_specific ? "vendor-specific" : "", *caveats = vb_show_caveats(figure);
    if (*vendor || *caveats)
        failed |= json_object_set_new(entry, "label",
                                      json_pack("s++", vendor, *vendor && *caveats ? ", " : "", caveats));
    if (figure.rounds > 1)
        failed |= json_object_set_new(entry, "spread", json_real(figure.spread));
    return json_array_append_new(list, entry) | failed;
}

static int add_untimed(json_t *list, const struct vb_record *record, const struct vb_metric *primary) {
    json_t *entry = json_pack("{ss ss}", "name", record->id, "status", vb_status_names[record->status]);
    json_t *rest;
    if (primary)
        rest = json_pack("{ss sf ss}", "reason", "its figure is not a length of time", "value",
                         vb_metric_figure(primary).median, "unit", primary->unit);
    else
        rest = json_pack("{ss}", "reason", record->reason);
    int failed = json_object_update_new(entry, rest);
    return json_array_append_new(list, entry) | failed;
}

void vb_export_gbench(struct vb_text *out, const struct vb_result *result) {
    json_t *timed = json_array(), *untimed = json_array();
    int failed = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        const struct vb_metric *primary =
            vb_record_measured(record) ? vb_record_find(record, record->primary) : NULL;
        bool is_time = primary && !strcmp(primary->unit, "ns") && vb_metric_figure(primary).median > 0;
        if (is_time)
            failed |= add_timed(timed, record, primary);
        else
            failed |= add_untimed(untimed, record, primary);
    }
    json_t *root =
        json_pack("{so so so}", "context", context_json(result), "benchmarks", timed, "untimed", untimed);
    // Only ASCII is written, so that no character can control a terminal.
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    out->failed |= failed || !text;
    vb_text_add(out, "%s\n", text ? text : "");
    free(text);
    json_decref(root);
}
