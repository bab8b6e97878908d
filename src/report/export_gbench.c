// Google Benchmark gives a skipped case a time of 0, which its readers plot, and its compare.py fails on an
// entry with no time. So a case without a time goes in a list of its own.
#include "report/conditions.h"
#include "report/export.h"
#include "report/figures.h"
#include "result/json.h"

static json_t *labels_json(const struct vb_values *labels) {
    json_t *object = json_object();
    int failed = 0;
    for (size_t i = 0; i < labels->count; i++) {
        const struct vb_value *label = &labels->list[i];
        json_t *value = vb_json_text(label->text ? label->text : vb_show_label_value(label).text);
        failed |= json_object_set_new(object, label->name, value);
    }
    return vb_json_unless_failed(object, failed);
}

static json_t *context_json(const struct vb_result *result) {
    json_t *emulated = result->header.host.emulated ? json_true() : NULL;
    return json_pack("{ss ss si s[] ss ss ss ss sb sb so* so}", "date", result->header.started, "executable",
                     "vkbench", "json_schema_version", 1, "caches", "vkbench_version",
                     result->header.tool.version, "device", result->header.device.name, "device_type",
                     result->header.device.type, "driver", result->header.device.driver, "complete",
                     result->complete, "cold_cache", result->header.sampling.cold_cache, "emulated", emulated,
                     "labels", labels_json(&result->header.labels));
}

// Adds what is known of the case's conditions and energy, as Google Benchmark's user counters. Takes `entry`.
static json_t *with_counters(json_t *entry, const struct vb_record *record) {
    const struct vb_details *details = &record->details;
    const struct {
        const char *key;
        double value;
    } counters[] = {
        {"discarded_timestamps", (double)vb_discarded_timestamps(record)},
        {"core_mhz", details->conditions.core_mhz},
        {"memory_mhz", details->conditions.memory_mhz},
        {"celsius", details->conditions.celsius},
        {"watts", details->energy.watts},
        {"watts_spread", details->energy.spread},
        {"idle_watts", details->energy.idle_watts},
        {"work_per_joule", details->energy.work_per_joule},
    };
    int failed = 0;
    for (size_t i = 0; i < VB_COUNT(counters); i++)
        if (counters[i].value != 0)
            failed |= json_object_set_new(entry, counters[i].key, json_real(counters[i].value));
    if (details->has_memory_type)
        failed |= json_object_set_new(entry, "memory_type", json_integer((json_int_t)details->memory_type));
    return vb_json_unless_failed(entry, failed);
}

static struct vb_phrase label_of(const struct vb_result *result, const struct vb_record *record) {
    struct vb_phrase label = vb_phrase("%s", record->vendor_specific ? "vendor-specific" : "");
    vb_phrase_join(&label, ", ", vb_ran_cold(result, record) ? "cold caches" : "");
    vb_phrase_join(&label, ", ", vb_show_record_caveats(record).text);
    return label;
}

// Jansson leaves out a key whose format has a "*" if its value is NULL.
static json_t *timed_json(const struct vb_result *result, const struct vb_record *record,
                          const struct vb_metric *primary) {
    struct vb_figure figure = vb_metric_figure(primary);
    json_int_t iterations = (json_int_t)primary->sample_count * VB_MAX(record->batch, 1);
    double rate = vb_record_rate(record);
    const char *rate_key = strcmp(record->work_unit, "B") ? "items_per_second" : "bytes_per_second";
    struct vb_phrase label = label_of(result, record);
    // clang-format off
    return json_pack("{ss ss ss si si si sI sf sf ss so* ss* so*}",
                     "name", record->id, "run_name", record->id, "run_type", "iteration",
                     "repetitions", 1, "repetition_index", 0, "threads", 1, "iterations", iterations,
                     "real_time", figure.median, "cpu_time", figure.median, "time_unit", "ns",
                     rate_key, rate > 0 ? json_real(rate) : NULL,
                     "label", *label.text ? label.text : NULL,
                     "spread", figure.rounds > 1 ? json_real(figure.spread) : NULL);
    // clang-format on
}

static json_t *untimed_json(const struct vb_result *result, const struct vb_record *record,
                            const struct vb_metric *primary) {
    const char *status = vb_status_names[record->status];
    if (!primary)
        return json_pack("{ss ss ss ss*}", "name", record->id, "status", status, "reason", record->reason,
                         "label", record->details.warnings.count ? vb_show_warnings(record).text : NULL);
    struct vb_phrase label = label_of(result, record);
    json_t *entry = json_pack("{ss ss ss sf ss ss*}", "name", record->id, "status", status, "reason",
                              "its figure is not a length of time", "value", vb_metric_figure(primary).median,
                              "unit", primary->unit, "label", *label.text ? label.text : NULL);
    return with_counters(entry, record);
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
            failed |=
                json_array_append_new(timed, with_counters(timed_json(result, record, primary), record));
        else
            failed |= json_array_append_new(untimed, untimed_json(result, record, primary));
    }
    json_t *root =
        json_pack("{so so so}", "context", context_json(result), "benchmarks", timed, "untimed", untimed);
    // Only ASCII is written, so that no character can control a terminal.
    vb_json_append(out, "", root, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    vb_text_add(out, "\n");
    out->failed |= failed != 0;
}
