// How the report shows a finding's answer.
#include "report/runs.h"

// Returns the Markdown report of a run that has only this finding.
static const char *report_with(const char *finding) {
    json_t *result = run_make((struct run){0});
    json_object_set(result, "findings", scratch_json(scratch_format("[%s]", finding)));
    run_save(result);
    return run_report("r.md");
}

static void an_undecided_finding_shows_no_percentage(void **state) {
    (void)state;
    const char *page =
        report_with("{\"id\": \"fp64_promotion\", \"value\": 252, \"unit\": \"%\", "
                    "\"answer\": \"Too noisy to tell.\", \"undecided\": true, \"text\": \"Why.\"}");
    assert_contains(page, "too noisy to tell");
    assert_null(strstr(page, "252%"));
}

static void never_is_an_answer(void **state) {
    (void)state;
    const char *page =
        report_with("{\"id\": \"break_even\", \"answer\": \"Never, up to n=256.\", \"text\": \"Why.\"}");
    assert_contains(page, "| Never, up to n=256.<br><sub>Why.</sub> |");
}

static void the_answer_comes_before_the_numbers(void **state) {
    (void)state;
    const char *page = report_with("{\"id\": \"launch_latency\", \"value\": 5e4, \"unit\": \"ns\", "
                                   "\"answer\": \"Little.\", \"text\": \"Why.\"}");
    assert_contains(page, "| 50.0 us<br><sub>What does a launch cost? Little. Why.</sub> |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_undecided_finding_shows_no_percentage),
        scratch_test(never_is_an_answer),
        scratch_test(the_answer_comes_before_the_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
