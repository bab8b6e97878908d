#include "result/json.h"

#include "base/stats.h"

static json_t *metric_json(const struct vb_metric *metric) {
    struct vb_figure figure = vb_metric_figure(metric);
    json_t *object =
        json_pack("{ss ss so so}", "unit", metric->unit, "clock", vb_clock_names[metric->clock], "median",
                  vb_json_number(figure.median), "spread", vb_json_number(vb_round5(figure.spread)));
    json_t *rounds = json_array();
    int failed = !figure.rounds;
    for (size_t round = 0, i = 0; round < metric->round_count; round++) {
        json_t *samples = json_array();
        for (; i < metric->round_ends[round]; i++)
            failed |= json_array_append_new(samples, vb_json_number(metric->samples[i]));
        failed |= json_array_append_new(rounds, samples);
    }
    if (figure.drifting)
        failed |= json_object_set_new(object, "drifting", json_true());
    if (metric->by_host)
        failed |= json_object_set_new(object, "by_host", json_true());
    if (metric->note[0])
        failed |= json_object_set_new(object, "note", vb_json_text(metric->note));
    if (metric->invalid)
        failed |= json_object_set_new(object, "invalid_samples", json_integer(metric->invalid));
    failed |= json_object_set_new(object, "rounds", rounds);
    return vb_json_unless_failed(object, failed);
}

static json_t *amount_json(double value, const char *unit, const char *suffix) {
    return json_pack("{so ss+}", "value", vb_json_number(value), "unit", unit, suffix);
}

json_t *vb_record_to_json(const struct vb_record *record) {
    json_t *object = json_pack("{ss sI ss}", "id", record->id, "revision", (json_int_t)record->revision,
                               "status", vb_status_names[record->status]);
    int failed = 0;
    if (record->reason[0])
        failed |= json_object_set_new(object, "reason", vb_json_text(record->reason));
    if (record->cause[0])
        failed |= json_object_set_new(object, "cause", vb_json_text(record->cause));
    if (record->vendor_specific)
        failed |= json_object_set_new(object, "vendor_specific", json_true());
    failed |=
        json_object_update_new(object, vb_schema_write(vb_details_fields, &record->details, record->unread));
    if (record->batch)
        failed |= json_object_set_new(object, "batch", json_integer(record->batch));
    if (record->work > 0)
        failed |= json_object_set_new(object, "work", amount_json(record->work, record->work_unit, ""));
    failed |= json_object_set_new(object, "primary", json_string(record->primary));
    double rate = vb_record_rate(record);
    if (rate > 0)
        failed |= json_object_set_new(object, "rate", amount_json(vb_round5(rate), record->work_unit, "/s"));
    json_t *metrics = json_object();
    for (size_t i = 0; i < record->metric_count; i++)
        if (record->metrics[i].round_count)
            failed |= json_object_set_new(metrics, record->metrics[i].name, metric_json(&record->metrics[i]));
    failed |= json_object_set_new(object, "metrics", metrics);
    return vb_json_unless_failed(object, failed);
}

static int collect(const char *bytes, size_t size, void *text) {
    vb_text_append(text, bytes, size);
    return 0;
}

void vb_json_append(struct vb_text *out, const char *before, json_t *value, size_t flags) {
    vb_text_add(out, "%s", before);
    if (!value || json_dump_callback(value, collect, out, flags))
        out->failed = true;
    json_decref(value);
}

static bool check_limits(const struct vb_result *result, size_t bytes, struct vb_error *error) {
    if (result->record_count > VB_RESULT_CASE_LIMIT)
        return vb_fail(
            error, VB_ERR_FILE,
            "the result has %zu cases, and one of more than %d could not be opened again; split the run",
            result->record_count, VB_RESULT_CASE_LIMIT);
    if (bytes > VB_RESULT_SIZE_LIMIT)
        return vb_fail(error, VB_ERR_FILE,
                       "the result would take %s, and one of more than %s could not be opened again; take "
                       "fewer cases, rounds or samples in one run",
                       vb_show_bytes(bytes).text, vb_show_bytes(VB_RESULT_SIZE_LIMIT).text);
    return true;
}

bool vb_result_write(const struct vb_result *result, struct vb_text *out, struct vb_error *error) {
    size_t start = out->length;
    vb_text_add(out, "{\"format\": %d,\n \"complete\": %s", VB_RESULT_FORMAT,
                result->complete ? "true" : "false");
    const size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    const char *key;
    json_t *value;
    json_t *header = vb_header_to_json(&result->header);
    out->failed |= !header;
    json_object_foreach (header, key, value) {
        vb_json_append(out, ",\n ", json_string(key), flags);
        if (!json_array_size(value)) {
            vb_json_append(out, ": ", json_incref(value), flags);
            continue;
        }
        for (size_t i = 0; i < json_array_size(value); i++)
            vb_json_append(out, i ? ",\n  " : ": [\n  ", json_incref(json_array_get(value, i)), flags);
        vb_text_add(out, "\n ]");
    }
    json_decref(header);
    for (size_t i = 0; i < result->ceilings.count; i++)
        vb_json_append(out, i ? ",\n  " : ",\n \"ceilings\": [\n  ",
                       vb_record_to_json(&result->ceilings.list[i]), flags);
    if (result->ceilings.count)
        vb_text_add(out, "\n ]");
    vb_text_add(out, ",\n \"cases\": [");
    for (size_t i = 0; i < result->record_count; i++)
        vb_json_append(out, i ? ",\n  " : "\n  ", vb_record_to_json(&result->records[i]), flags);
    vb_text_add(out, "\n ]}\n");
    if (out->failed)
        return vb_fail_memory(error);
    return check_limits(result, out->length - start, error);
}
