// What `compare` makes of the hashes of a shader's outputs.
#include "sides.h"

#define ID "shader/k/groups=1"

// The new run is edited code that takes `ratio` times as long, and writes something else from the same
// inputs.
static void add_edit(double ratio) {
    sides_clear();
    add_pair(ID, ratio);
    for (int side = 0; side < 2; side++) {
        struct vb_record *record = side ? new.records : old.records;
        record->status = VB_UNCHECKED;
        VB_COPY(record->details.input_hash, "aaaa");
        VB_COPY(record->details.spirv, side ? "2222" : "1111");
        vb_values_set_text(&record->details.output_hashes, "0", "bbbb");
        vb_values_set_text(&record->details.output_hashes, "1", side ? "dddd" : "cccc");
    }
}

static void assert_judged(enum vb_verdict verdict, bool changed) {
    const struct vb_judgement *judgement = judged(ID);
    assert_int_equal(judgement->verdict, verdict);
    assert_int_equal(judgement->output_changed, changed);
    assert_int_equal(judgement->regression, verdict == VB_SLOWER);
}

static void a_changed_output_is_not_faster(void **state) {
    (void)state;
    add_edit(0.5);
    save_run(&old, "old.json");
    save_run(&new, "new.json");
    struct outcome run = run_vkbench("compare", "old.json", "new.json");
    assert_status(run, 0);
    assert_contains(run.out, "changed      0.500");
    assert_contains(run.out, "its output changed in buffer 1,");
    assert_contains(run.out, "1 with a changed output.");
    assert_lacks(run.out, "faster");
    assert_lacks(run.out, "No regression");
    json_t *verdicts = outcome_json(run_vkbench("compare", "old.json", "new.json", "--format", "json"));
    assert_true(json_is_true(json_at(verdicts, "cases.0.output_changed")));
    assert_string_equal(text_at(verdicts, "cases.0.verdict"), "inconclusive");

    add_edit(2);
    assert_judged(VB_SLOWER, true);
    add_edit(0.5);
    vb_values_remove(&new.records->details.output_hashes, "1");
    assert_judged(VB_INCONCLUSIVE, true);
}

static void other_inputs_and_unsteady_outputs_raise_no_alarm(void **state) {
    (void)state;
    add_edit(0.5);
    VB_COPY(new.records->details.input_hash, "eeee");
    assert_judged(VB_FASTER, false);
    assert_string_equal(compared.differences.list[1], "input data of " ID);
    add_edit(0.5);
    old.records->details.input_hash[0] = new.records->details.input_hash[0] = 0;
    assert_judged(VB_FASTER, false);
    for (int side = 0; side < 2; side++) {
        add_edit(0.5);
        vb_values_set_text(&(side ? new.records : old.records)->details.output_hashes, "1", VB_OUTPUT_VARIES);
        assert_judged(VB_FASTER, false);
    }
}

static void the_same_code_raises_an_alarm_only_with_a_new_warning(void **state) {
    (void)state;
    add_edit(0.5);
    VB_COPY(new.records->details.spirv, old.records->details.spirv);
    assert_judged(VB_FASTER, false);
    assert_contains(judged(ID)->reason, "but its code did not");
    vb_string_list_add(&new.records->details.warnings, "buffer 1 has NaN");
    assert_judged(VB_INCONCLUSIVE, true);
    assert_contains(judged(ID)->reason, "buffer 1 has NaN");
}

static void only_the_users_expectation_excuses_a_change(void **state) {
    (void)state;
    add_edit(0.5);
    new.records->status = VB_VERIFIED;
    vb_values_set_text(&new.records->details.expected_from, "1", "want.bin");
    assert_judged(VB_FASTER, false);
    vb_values_set_text(&new.records->details.expected_from, "1", "shader/other/groups=1");
    assert_judged(VB_INCONCLUSIVE, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(a_changed_output_is_not_faster),
        sides_test(other_inputs_and_unsteady_outputs_raise_no_alarm),
        sides_test(the_same_code_raises_an_alarm_only_with_a_new_warning),
        sides_test(only_the_users_expectation_excuses_a_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
