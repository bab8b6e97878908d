// The findings as a whole: a line for each question, and those that an older version stored.
#include "findings/findings.h"
#include "constructed.h"

#include "base/text.h"
#include "runner/selection/select.h"

#define OLD_TEXT "They take the same, within the noise."

static void make_noisy_race(void) {
    make_case(100, "atomic/race/op=plain,n=100");
    make_time("execute", 160e3, 1.12);
    make_case(100, "atomic/race/op=atomic,n=100");
    make_time("execute", 563e3, 0.7);
}

static void store(const char *id, const char *answer) {
    struct vb_finding *stored = VB_LIST_ADD(made.header.findings);
    assert_non_null(stored);
    *stored = (struct vb_finding){.text = strdup(OLD_TEXT), .value = 252, .has_value = true};
    VB_COPY(stored->id, id);
    VB_COPY(stored->answer, answer);
}

static void each_question_has_one_line(void **state) {
    (void)state;
    struct vb_answer_line lines[VB_MAX_ANSWER_LINES];
    assert_int_equal(vb_findings_lines(&made.header, lines), 0);
    make_skip("startup/queues", "no process");
    make_case(0, "dispatch/wait/by=poll");
    make_time("round_trip", 14e3, 0.01);
    make_noisy_race();
    assert_true(vb_findings_derive(&made));

    static const char *const expected[][2] = {
        {"What does a second queue cost?", "Not measured."},
        {"Which way to wait is fastest?", "14.0 us by the only way measured."},
        {"What if an atomic ends the race?", "Too noisy to tell."},
    };
    assert_int_equal(vb_findings_lines(&made.header, lines), VB_COUNT(expected));
    for (size_t i = 0; i < VB_COUNT(expected); i++) {
        assert_string_equal(lines[i].question, expected[i][0]);
        assert_string_equal(lines[i].answer, expected[i][1]);
        assert_int_equal(lines[i].answered, i == 1);
    }
}

static void a_full_run_has_a_line_for_every_question(void **state) {
    (void)state;
    struct vb_cases cases = {0};
    struct vb_error error;
    assert_ok(vb_select(&(struct vb_selection){0}, &cases, &error), error);
    for (size_t i = 0; i < cases.count; i++)
        make_skip(vb_case_id(&cases.list[i]).text, "no device");
    vb_cases_free(&cases);
    assert_true(vb_findings_derive(&made));

    size_t questions = 0;
    for (size_t i = 0; i < made.header.findings.count; i++)
        questions += !strchr(made.header.findings.list[i].id, '/');
    struct vb_answer_line lines[VB_MAX_ANSWER_LINES];
    assert_true(questions > 10);
    assert_int_equal(vb_findings_lines(&made.header, lines), questions);
}

static void an_older_finding_is_judged_again(void **state) {
    (void)state;
    make_noisy_race();
    store("lost_updates/price", "");
    assert_true(vb_findings_refresh(&made));
    assert_int_equal(made.header.findings.count, 1);
    assert_true(made.header.findings.list[0].undecided);
    assert_contains(made.header.findings.list[0].text, "563 us (+-35%): too noisy to tell.");
}

static void what_is_current_unknown_or_without_its_cases_stays(void **state) {
    (void)state;
    make_noisy_race();
    store("lost_updates/price", "An answer.");
    store("from_a_later_version", "");
    store("first_call", "");
    assert_true(vb_findings_refresh(&made));
    assert_int_equal(made.header.findings.count, 3);
    for (size_t i = 0; i < made.header.findings.count; i++)
        assert_string_equal(made.header.findings.list[i].text, OLD_TEXT);
    assert_null(vb_finding_question("from_a_later_version"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(each_question_has_one_line),
        made_test(a_full_run_has_a_line_for_every_question),
        made_test(an_older_finding_is_judged_again),
        made_test(what_is_current_unknown_or_without_its_cases_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
