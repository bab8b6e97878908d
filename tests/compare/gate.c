// What `compare` leaves unjudged, with and without --strict.
#include "compare/gate.h"
#include "cli/gated.h"
#include "sides.h"

// Without --strict the status is `lenient`, and with it `strict`. Both end with the words.
static void assert_gate(int lenient, int strict, const char *words) {
    save_run(&old, "old.json");
    save_run(&new, "new.json");
    struct outcome run = run_vkbench("compare", "old.json", "new.json", "--format", "json");
    assert_status(run, lenient);
    assert_contains(last_line(run.err), words);
    json_t *verdicts = scratch_json(run.out);
    assert_string_equal(text_at(verdicts, "comparisons.0.not_judged"), words);
    assert_int_equal(json_is_true(json_at(verdicts, "comparisons.0.passes_strict")), !strict);
    scratch_write("verdicts.json", run.out, strlen(run.out));

    run = run_vkbench("compare", "old.json", "new.json", "--strict");
    assert_status(run, strict);
    assert_contains(run.out, "\nNot judged: ");
    if (strict)
        assert_contains(last_line(run.err), words);
    assert_status(run_vkbench("compare", "verdicts.json", "--strict"), strict);
}

static void add_statuses(const char *id, enum vb_status before, enum vb_status after) {
    add_quiet(&old, id, 100)->status = before;
    add_quiet(&new, id, 100)->status = after;
}

static void a_whole_comparison_passes_in_silence(void **state) {
    (void)state;
    add_pair("a/same", 1);
    add_pair("a/faster", 0.5);
    save_run(&old, "old.json");
    save_run(&new, "new.json");
    struct outcome run = run_vkbench("compare", "old.json", "new.json", "--strict");
    assert_status(run, 0);
    assert_string_equal(run.err, "");
    assert_string_equal(last_line(run.out), "No regression found: 1 faster, 1 same.\n");
}

static void a_lost_case_fails(void **state) {
    (void)state;
    add_statuses("a/lost", VB_VERIFIED, VB_SKIPPED);
    assert_gate(2, 1, "1 measured before and now skipped (a/lost)");
    add_fillers(3);
    assert_gate(0, 1, "1 measured before and now skipped (a/lost)");
    assert_string_equal(last_line(run_vkbench("compare", "old.json", "new.json").out),
                        "Not judged: 1 measured before and now skipped.\n");
    const char *markdown = run_vkbench("compare", "old.json", "new.json", "--format", "markdown").out;
    assert_true(strstr(markdown, "| a/lost |") < strstr(markdown, "<details>"));
    assert_status(run_vkbench("compare", "old.json", "new.json", "--strict", "--exclude", "a/lost"), 0);
    assert_status(run_vkbench("compare", "verdicts.json", "--strict", "--exclude", "a/lost"), 0);
}

static void three_of_four_hundred_cases_fail(void **state) {
    (void)state;
    add_fillers(3);
    for (int i = 0; i < 397; i++)
        add_quiet(&old, scratch_format("a/%d", i), 100);
    assert_gate(0, 1, "397 missing from the new run (a/0 and 396 more)");
    struct vb_result full = old;
    old = new;
    new = full;
    assert_gate(0, 1, "397 new, with no earlier figure; fewer than half of the cases ran on both sides");
}

static void a_case_that_the_old_side_never_ran_is_excused_up_to_half(void **state) {
    (void)state;
    add_fillers(2);
    add_statuses("a/never", VB_SKIPPED, VB_SKIPPED);
    add_statuses("a/gained", VB_SKIPPED, VB_VERIFIED);
    assert_gate(0, 0, "1 skipped on both sides; 1 new, with no earlier figure");
    add_statuses("a/nor", VB_SKIPPED, VB_SKIPPED);
    assert_gate(0, 1,
                "2 skipped on both sides; 1 new, with no earlier figure; fewer than half of the cases ran on "
                "both sides");
    sides_clear();
    add_fillers(2);
    add_statuses("shader/mine", VB_SKIPPED, VB_SKIPPED);
    assert_gate(0, 1, "1 of your shaders skipped on both sides (shader/mine)");
}

static void an_undecided_case_fails_though_others_are_the_same(void **state) {
    (void)state;
    add_fillers(3);
    add_rounds(&old, "a/once", (double[]){100}, 1);
    add_rounds(&new, "a/once", (double[]){1000}, 1);
    assert_gate(0, 1, "1 undecided (a/once)");
}

static void faults_revisions_and_stopped_runs_fail(void **state) {
    (void)state;
    add_fillers(3);
    new.complete = false;
    assert_gate(0, 1, "the new run was not completed");
    new.complete = true;
    new.records[0].revision = 2;
    assert_gate(0, 1, scratch_format("1 that could not be compared (%s)", new.records[0].id));
    new.records[0].revision = 1;
    add_statuses("a/wrong", VB_WRONG, VB_WRONG);
    add_quiet(&new, "a/added", 100)->status = VB_FAILED;
    assert_gate(0, 1,
                "1 wrong or failed, with no earlier figure (a/wrong); 1 new, with no earlier figure; 1 of "
                "the new cases is wrong or failed");
}

static void a_changed_output_fails_whether_or_not_the_code_changed(void **state) {
    (void)state;
    add_pair("shader/mine", 1);
    struct vb_details *details[] = {&old.records[0].details, &new.records[0].details};
    for (int side = 0; side < 2; side++) {
        VB_COPY(details[side]->input_hash, "input");
        VB_COPY(details[side]->spirv, "code");
        assert_true(vb_values_set_text(&details[side]->output_hashes, "0", side ? "after" : "before"));
    }
    assert_gate(0, 1, "1 with a changed output (shader/mine)");
    VB_COPY(details[1]->spirv, "edited");
    assert_gate(0, 1, "1 with a changed output (shader/mine)");
}

static void a_folder_fails_for_a_file_that_may_be_its_newest_run(void **state) {
    (void)state;
    add_fillers(1);
    set_header(&old, "{\"started\": \"2026-01-01T00:00:00Z\", \"device\": {\"name\": \"One\"}}");
    set_header(&new, "{\"started\": \"2026-01-02T00:00:00Z\", \"device\": {\"name\": \"One\"}}");
    save_run(&old, "runs/1.json");
    save_run(&new, "runs/2.json");
    assert_status(run_vkbench("compare", "runs", "--strict"), 0);
    write_text("runs/3.json", "{\"format\": 1, \"cases\": [");
    struct outcome run = run_vkbench("compare", "runs", "--strict");
    assert_status(run, 1);
    assert_contains(last_line(run.err), "1 file in the folder could not be read");
}

static void a_run_that_fell_back_to_software_fails(void **state) {
    (void)state;
    add_fillers(1);
    set_header(
        &new,
        "{\"device\": {\"name\": \"One\", \"type\": \"software\", \"failed_drivers\": [\"gpu.json\"]}}");
    struct vb_gate gate = vb_gate_of_run(&new);
    assert_false(vb_gate_passes(&gate));
    assert_gate(0, 1, "a driver did not load in the new run: gpu.json");
    new.header.selection.device_chosen = true;
    gate = vb_gate_of_run(&new);
    assert_true(vb_gate_passes(&gate));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(a_whole_comparison_passes_in_silence),
        sides_test(a_lost_case_fails),
        sides_test(three_of_four_hundred_cases_fail),
        sides_test(a_case_that_the_old_side_never_ran_is_excused_up_to_half),
        sides_test(an_undecided_case_fails_though_others_are_the_same),
        sides_test(faults_revisions_and_stopped_runs_fail),
        sides_test(a_changed_output_fails_whether_or_not_the_code_changed),
        sides_test(a_folder_fails_for_a_file_that_may_be_its_newest_run),
        sides_test(a_run_that_fell_back_to_software_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
