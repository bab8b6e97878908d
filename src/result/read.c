// Medians, spreads, drift and rates in a file are ignored: they are derived again from `work` and `rounds`.
#include "result/json.h"

#include "base/file.h"
#include "result/ceiling.h"
#include "result/legacy.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_METRICS = 256 };

// Larger values are no measurement, and sums of them could overflow.
#define LARGEST_NUMBER 1e100

#define malformed(error, ...) vb_fail(error, VB_ERR_FILE, __VA_ARGS__)

// The readers of a case go on after a fault, and keep the first. So their `fault` must start as VB_OK.
#define note_fault(fault, ...) vb_error_set_first(fault, VB_ERR_FILE, __VA_ARGS__)

// NULL for a key that is absent, or null, which is how some tools write that.
static json_t *optional(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

// An absent or null key leaves `out` as it is.
static void read_string(const json_t *object, const char *key, char *out, size_t size,
                        struct vb_error *fault) {
    const json_t *value = optional(object, key);
    if (json_is_string(value))
        vb_format(out, size, "%s", json_string_value(value));
    else if (value)
        note_fault(fault, "\"%s\" is not text", key);
}

// Some tools write 1 as 1.0. An absent, null or faulty key reads as 0.
static unsigned read_whole(const json_t *object, const char *key, struct vb_error *fault) {
    const json_t *value = optional(object, key);
    double number = json_number_value(value);
    if (json_is_number(value) && number >= 0 && number <= UINT_MAX && number == floor(number))
        return (unsigned)number;
    if (value)
        note_fault(fault, "\"%s\" is not a whole number", key);
    return 0;
}

static unsigned read_choice(const json_t *object, const char *key, const char *const *names, unsigned count,
                            struct vb_error *fault) {
    const char *name = json_string_value(json_object_get(object, key));
    for (unsigned i = 0; name && i < count; i++)
        if (!strcmp(name, names[i]))
            return i;
    if (name)
        note_fault(fault, "\"%s\" has the unknown value \"%s\"", key, name);
    else
        note_fault(fault, "\"%s\" is missing, or is not text", key);
    return 0;
}

static void read_round(struct vb_metric *metric, const json_t *round, struct vb_error *fault) {
    if (!json_is_array(round))
        note_fault(fault, "a round is not a list of samples");
    size_t count = json_array_size(round);
    if (!count)
        return;
    double *samples = malloc(count * sizeof *samples);
    for (size_t i = 0; samples && i < count; i++) {
        const json_t *sample = json_array_get(round, i);
        samples[i] = json_number_value(sample);
        if (!json_is_number(sample) || samples[i] < 0 || samples[i] > LARGEST_NUMBER)
            note_fault(fault, "a sample is negative, absurdly large or not a number");
    }
    if (!samples || !vb_metric_add_round(metric, samples, count))
        vb_error_memory(fault);
    free(samples);
}

static bool read_metric(struct vb_record *record, const char *name, const json_t *object,
                        struct vb_error *fault) {
    const json_t *rounds = json_object_get(object, "rounds");
    if (strlen(name) >= VB_NAME_SIZE)
        return malformed(fault, "its name is longer than %d bytes", VB_NAME_SIZE - 1);
    if (!json_is_array(rounds))
        return malformed(fault, "\"rounds\" is missing, or is not a list");
    struct vb_metric *metric = vb_record_metric(record, name, "ns", VB_CLOCK_HOST);
    if (!metric)
        return vb_fail_memory(fault);
    if (optional(object, "clock"))
        metric->clock = (enum vb_clock)read_choice(object, "clock", vb_clock_names, VB_CLOCK_COUNT, fault);
    metric->by_host = json_is_true(json_object_get(object, "by_host"));
    read_string(object, "unit", metric->unit, sizeof metric->unit, fault);
    read_string(object, "note", metric->note, sizeof metric->note, fault);
    metric->invalid = read_whole(object, "invalid_samples", fault);
    for (size_t i = 0; !fault->code && i < json_array_size(rounds); i++)
        read_round(metric, json_array_get(rounds, i), fault);
    return !fault->code;
}

static bool read_metrics(struct vb_record *record, json_t *metrics, struct vb_error *fault) {
    if (metrics && !json_is_object(metrics))
        return malformed(fault, "\"metrics\" is not an object");
    if (json_object_size(metrics) > MAX_METRICS)
        return malformed(fault, "it has more than %d metrics", MAX_METRICS);
    const char *name;
    json_t *metric;
    json_object_foreach (metrics, name, metric)
        if (!read_metric(record, name, metric, fault))
            return vb_fail(fault, fault->code, "metric \"%s\": %s", name, fault->message);
    const struct vb_metric *primary = vb_record_find(record, record->primary);
    if (vb_record_measured(record) && (!primary || !primary->round_count))
        return malformed(fault, "it is %s, but has no samples of its primary metric \"%s\"",
                         vb_status_names[record->status], record->primary);
    return true;
}

bool vb_record_from_json(struct vb_record *record, json_t *object, struct vb_error *error) {
    const json_t *work = optional(object, "work"), *amount = json_object_get(work, "value");
    size_t id_length = json_string_length(json_object_get(object, "id"));
    if (!id_length || id_length >= sizeof record->id)
        return malformed(error, "\"id\" is missing, or is not text of 1 to %zu bytes", sizeof record->id - 1);
    struct vb_error fault = {0};
    read_string(object, "id", record->id, sizeof record->id, &fault);
    record->revision = read_whole(object, "revision", &fault);
    record->status = (enum vb_status)read_choice(object, "status", vb_status_names, VB_STATUS_COUNT, &fault);
    read_string(object, "reason", record->reason, sizeof record->reason, &fault);
    read_string(object, "cause", record->cause, sizeof record->cause, &fault);
    record->batch = read_whole(object, "batch", &fault);
    VB_COPY(record->primary, "execute");
    read_string(object, "primary", record->primary, sizeof record->primary, &fault);
    read_string(work, "unit", record->work_unit, sizeof record->work_unit, &fault);
    record->vendor_specific = json_is_true(json_object_get(object, "vendor_specific"));
    record->work = json_number_value(amount);
    if (work && (!json_is_number(amount) || record->work < 0 || record->work > LARGEST_NUMBER))
        note_fault(&fault, "\"work\" has no \"value\" that is a number from 0 to %g", LARGEST_NUMBER);
    if (fault.code || !read_metrics(record, optional(object, "metrics"), &fault))
        return vb_fail(error, fault.code, "%s", fault.message);
    static const char *const taken[] = {"id",      "revision", "status",  "reason", "batch",          "work",
                                        "primary", "rate",     "metrics", "cause",  "vendor_specific"};
    for (size_t i = 0; i < VB_COUNT(taken); i++)
        json_object_del(object, taken[i]);
    if (!vb_schema_read(vb_details_fields, &record->details, object))
        return vb_fail_memory(error);
    record->unread = json_object_size(object) ? json_incref(object) : NULL;
    return true;
}

static bool read_cases(struct vb_result *result, const json_t *cases, struct vb_error *error) {
    json_t *seen = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(cases); i++) {
        struct vb_record *record = vb_result_add(result);
        if (!record)
            ok = vb_fail_memory(error);
        else if (!vb_record_from_json(record, json_array_get(cases, i), error))
            ok = vb_fail(error, error->code, "case %zu%s%s: %s", i + 1, record->id[0] ? ", " : "", record->id,
                         error->message);
        else if (json_object_get(seen, record->id))
            ok = malformed(error, "the case %s is there twice", record->id);
        else
            ok = !json_object_set_new(seen, record->id, json_true()) || vb_fail_memory(error);
    }
    json_decref(seen);
    return ok;
}

// Takes the ceilings of a user's shaders out of the document, if it has any.
static bool read_ceilings(struct vb_result *result, json_t *root, struct vb_error *error) {
    const json_t *ceilings = json_object_get(root, "ceilings");
    if (json_array_size(ceilings) > VB_MAX_CEILINGS)
        return malformed(error, "it has more than %d ceilings", VB_MAX_CEILINGS);
    for (size_t i = 0; i < json_array_size(ceilings); i++) {
        struct vb_record *record = VB_LIST_ADD(result->ceilings);
        if (!record)
            return vb_fail_memory(error);
        if (!vb_record_from_json(record, json_array_get(ceilings, i), error))
            return vb_fail(error, error->code, "ceiling %zu: %s", i + 1, error->message);
    }
    if (result->ceilings.count)
        json_object_del(root, "ceilings");
    return true;
}

static bool read_document(struct vb_result *result, struct vb_error *error) {
    json_t *root = result->header.unread, *cases = json_object_get(root, "cases");
    unsigned format = read_whole(root, "format", &(struct vb_error){0});
    if (!format)
        return malformed(error, "not a vkbench result: it has no \"format\" number");
    if (format > VB_RESULT_FORMAT)
        return malformed(
            error, "it has format %u, which is newer than this vkbench reads (format %d); upgrade vkbench",
            format, VB_RESULT_FORMAT);
    if (!json_is_array(cases))
        return malformed(error, "not a vkbench result: it has no list of \"cases\"");
    if (json_array_size(cases) > VB_RESULT_CASE_LIMIT)
        return malformed(error, "it has more than %d cases", VB_RESULT_CASE_LIMIT);
    const json_t *complete = optional(root, "complete");
    if (complete && !json_is_boolean(complete))
        return malformed(error, "\"complete\" is neither true nor false");
    result->complete = !json_is_false(complete);
    if (!read_cases(result, cases, error) || !read_ceilings(result, root, error))
        return false;
    json_object_del(root, "format");
    json_object_del(root, "complete");
    json_object_del(root, "cases");
    if (!vb_schema_read(vb_header_fields, &result->header, root))
        return vb_fail_memory(error);
    for (size_t i = 0; !result->header.has_traits && i < result->record_count; i++)
        vb_legacy_upgrade(&result->records[i]);
    return vb_ceilings_find(result) || vb_fail_memory(error);
}

bool vb_result_parse(struct vb_result *result, const char *bytes, size_t size, struct vb_error *error) {
    *result = (struct vb_result){.header.unread = vb_json_parse(bytes, size, error)};
    if (result->header.unread && read_document(result, error))
        return true;
    vb_result_free(result);
    return false;
}

bool vb_result_load(struct vb_result *result, const char *path, struct vb_error *error) {
    struct vb_text contents = {0};
    *result = (struct vb_result){0};
    bool ok = vb_file_read(path, VB_RESULT_SIZE_LIMIT, &contents, error);
    if (ok && !vb_result_parse(result, vb_text_string(&contents), contents.length, error))
        ok = vb_fail(error, error->code, "%s: %s", path, error->message);
    vb_text_free(&contents);
    return ok;
}
