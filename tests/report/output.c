// Where a report goes, and what happens with bad input.
#include "runs.h"

static void the_default_name_replaces_nothing(void **state) {
    (void)state;
    run_write(0);
    scratch_write("report.html", "mine", 4);
    struct outcome outcome = run_vkbench("report", "runs");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "wrote report-2.html");
    assert_string_equal(scratch_read("report.html", NULL), "mine");
    assert_contains(scratch_read("report-2.html", NULL), "<!DOCTYPE html>");
    assert_status(run_vkbench("report", "runs", "--out", "runs"), 0);
    assert_status(run_vkbench("report", "runs", "--out", "new/"), 0);
    assert_int_equal(scratch_glob("*/report.html", NULL), 2);
}

static void the_name_chooses_the_form(void **state) {
    (void)state;
    run_write(0);
    assert_contains(run_report("new/folder/R.MD"), "## Contribute a run");
    assert_string_equal(run_vkbench("report", "runs", "--out", "-").out, run_report("r.htm"));
    struct outcome outcome = run_vkbench("report", "runs", "--out", "r.pdf");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "must end in .html or .md");
    assert_int_equal(scratch_glob("r.pdf", NULL), 0);
}

static void it_depends_on_the_results_alone(void **state) {
    (void)state;
    run_write(.name = "A");
    run_write(.name = "A", .day = 1);
    run_write(.name = "B");
    struct outcome outcome =
        run_vkbench("report", "runs/2.json", scratch_format("%s/runs/1.json", scratch_folder()),
                    "runs/0.json", "--out", "-");
    assert_string_equal(outcome.out, run_report("r.html"));
}

static void a_bad_file_in_a_folder_is_reported_and_the_rest_used(void **state) {
    (void)state;
    run_write(0);
    const char *good = run_report("r.html");
    json_t *damaged = run_make((struct run){.name = "Damaged"});
    json_object_set_new(json_at(damaged, "cases.1.metrics.execute"), "rounds", json_string("none"));
    run_save(damaged);
    scratch_write("runs/cut.json", "{\"format\": 1, ", 14);
    struct outcome outcome = run_vkbench("report", "runs", "--out", "-");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "runs/cut.json");
    assert_contains(outcome.err, "runs/1.json");
    assert_string_equal(outcome.out, good);

    outcome = run_vkbench("report", "runs/0.json", "runs/cut.json", "--out", "r.html");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "runs/cut.json");
    assert_string_equal(scratch_read("r.html", NULL), good);
}

static void a_chart_does_not_replace_a_result(void **state) {
    (void)state;
    run_write(0);
    run_report("r.md");
    run_write(.day = 1);
    const char *result = scratch_read("runs/1.json", NULL), *page = scratch_read("r.md", NULL);
    assert_int_equal(rename("runs/1.json", "r-files/history-1.svg"), 0);
    assert_status(run_vkbench("report", "runs", "r-files/history-1.svg", "--out", "r.md"), 2);
    assert_status(run_vkbench("report", "runs", "--out", "r.md"), 2);
    assert_string_equal(scratch_read("r-files/history-1.svg", NULL), result);
    assert_string_equal(scratch_read("r.md", NULL), page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_default_name_replaces_nothing),
        scratch_test(the_name_chooses_the_form),
        scratch_test(it_depends_on_the_results_alone),
        scratch_test(a_bad_file_in_a_folder_is_reported_and_the_rest_used),
        scratch_test(a_chart_does_not_replace_a_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
