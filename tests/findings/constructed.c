#include "constructed.h"

#include "base/text.h"
#include "findings/findings.h"

struct vb_result made;

int made_start(void **state) {
    (void)state;
    made = (struct vb_result){.complete = true, .header = json_object()};
    return 0;
}

int made_free(void **state) {
    (void)state;
    vb_result_free(&made);
    return 0;
}

static struct vb_record *last_case(void) {
    return &made.records[made.record_count - 1];
}

void make_case(double work, const char *format, ...) {
    assert_non_null(vb_result_add(&made));
    *last_case() =
        (struct vb_record){.revision = 1, .work = work, .work_unit = "OP", .details = json_object()};
    va_list args;
    va_start(args, format);
    vb_vformat(last_case()->id, sizeof last_case()->id, format, args);
    va_end(args);
}

void make_skip(const char *id, const char *reason) {
    make_case(0, "%s", id);
    last_case()->status = VB_SKIPPED;
    VB_COPY(last_case()->reason, reason);
}

void make_metric(const char *name, const char *unit, double median, double spread) {
    static const double offsets[] = {0.5, -0.5, 0, 0.5, -0.5};
    if (!last_case()->primary[0])
        VB_COPY(last_case()->primary, name);
    struct vb_metric *metric = vb_record_metric(last_case(), name, unit, VB_CLOCK_HOST);
    for (size_t i = 0; i < VB_COUNT(offsets); i++)
        assert_true(metric && vb_metric_add_round(metric, &(double){median * (1 + offsets[i] * spread)}, 1));
}

void make_time(const char *name, double median, double spread) {
    make_metric(name, "ns", median, spread);
}

json_t *finding(const char *id) {
    vb_findings_derive(&made);
    json_t *findings = vb_result_value(&made, NULL, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!strcmp(json_string_value(json_object_get(json_array_get(findings, i), "id")), id))
            return json_array_get(findings, i);
    return NULL;
}

static json_t *key_of(const char *id, const char *key) {
    json_t *found = finding(id), *value = json_object_get(found, key);
    if (!value)
        fail_msg("%s has no %s: %s", id, key, found ? json_dumps(found, 0) : "there is no such finding");
    return value;
}

const char *finding_text(const char *id) {
    static char text[4096]; // the next derivation frees the original
    VB_COPY(text, json_string_value(key_of(id, "text")));
    return text;
}

double finding_value(const char *id) {
    return json_number_value(key_of(id, "value"));
}

bool finding_cites(const char *id, const char *case_id) {
    json_t *cases = key_of(id, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!strcmp(json_string_value(json_array_get(cases, i)), case_id))
            return true;
    return false;
}

void assert_no_value(const char *id, const char *part_of_text) {
    assert_contains(finding_text(id), part_of_text);
    assert_null(json_object_get(finding(id), "value"));
}
