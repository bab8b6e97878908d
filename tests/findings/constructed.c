#include "constructed.h"

#include "base/text.h"
#include "findings/findings.h"

struct vb_result made;

int made_start(void **state) {
    (void)state;
    made = (struct vb_result){.complete = true};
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
    *last_case() = (struct vb_record){.revision = 1, .work = work, .work_unit = "OP"};
    va_list args;
    va_start(args, format);
    vb_vformat(last_case()->id, sizeof last_case()->id, format, args);
    va_end(args);
}

void make_skip(const char *id, const char *reason) {
    make_case(0, "%s", id);
    last_case()->status = VB_SKIPPED;
    VB_COPY(last_case()->reason, reason);
    VB_COPY(last_case()->primary, "execute");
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

// Holds for every finding that any test makes.
static void assert_well_formed(const struct vb_finding *found) {
    size_t length = strlen(found->answer);
    assert_true(strlen(vb_finding_question(found->id)) <= VB_QUESTION_WIDTH);
    if (length > VB_ANSWER_WIDTH || (length && found->answer[length - 1] != '.'))
        fail_msg("the answer of %s is not a short sentence: %s", found->id, found->answer);
    if (found->has_value && !length)
        fail_msg("%s has a value and no answer", found->id);
    assert_int_equal(found->undecided, strstr(found->answer, "Too noisy to tell") != NULL);
}

const struct vb_finding *finding(const char *id) {
    vb_findings_derive(&made);
    for (size_t i = 0; i < made.header.findings.count; i++)
        assert_well_formed(&made.header.findings.list[i]);
    for (size_t i = 0; i < made.header.findings.count; i++)
        if (!strcmp(made.header.findings.list[i].id, id))
            return &made.header.findings.list[i];
    return NULL;
}

static const struct vb_finding *existing(const char *id) {
    const struct vb_finding *found = finding(id);
    if (!found)
        fail_msg("there is no finding %s", id);
    return found;
}

const char *finding_text(const char *id) {
    static char text[4096]; // the next derivation frees the original
    VB_COPY(text, existing(id)->text);
    return text;
}

double finding_value(const char *id) {
    const struct vb_finding *found = existing(id);
    if (!found->has_value)
        fail_msg("%s has no value: %s", id, found->text);
    return found->value;
}

bool finding_cites(const char *id, const char *case_id) {
    const struct vb_string_list *cases = &existing(id)->cases;
    for (size_t i = 0; i < cases->count; i++)
        if (!strcmp(cases->list[i], case_id))
            return true;
    return false;
}

void assert_no_value(const char *id, const char *part_of_text) {
    assert_contains(finding_text(id), part_of_text);
    assert_false(existing(id)->has_value);
}

void assert_answer(const char *id, const char *answer) {
    const struct vb_finding *found = existing(id);
    assert_string_equal(found->answer, answer);
    assert_false(found->undecided);
}

void assert_too_noisy(const char *id) {
    const struct vb_finding *found = existing(id);
    if (!found->undecided)
        fail_msg("%s is decided: %s", id, found->answer);
}
