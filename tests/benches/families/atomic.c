// The race and the chain of atomics.
#include "played.h"

static void work_matches_values_worked_by_hand(void **state) {
    (void)state;
    struct vb_case race = case_of("atomic/race", "op=atomic,n=4Mi"),
                   chain = case_of("atomic/latency", "steps=77");
    assert_near(vb_case_work(&race), 4194304, 0);
    assert_string_equal(race.bench->work_unit, "OP");
    assert_near(vb_case_work(&chain), 77, 0);
    assert_string_equal(chain.bench->work_unit, "step");
}

static void play_race(const char *assignments, uint64_t runs, uint32_t count, uint32_t attempts) {
    played_start(case_of("atomic/race", assignments), 32);
    played.runs = runs;
    memcpy(played.data[0], (uint32_t[]){count, attempts}, 8);
}

static void a_race_must_leave_a_count_between_one_and_the_total(void **state) {
    (void)state;
    static const struct {
        uint32_t runs, count;
        double lost, kept;
    } right[] = {{1, 1, 99.9, 1}, {1, 1000, 0, 1000}, {4, 4, 99.9, 1}, {4, 1002, 74.95, 250.5}},
      wrong[] = {{1, 0}, {1, 1001}, {4, 3}, {4, 4001}};
    for (size_t i = 0; i < VB_COUNT(right); i++) {
        play_race("op=plain,n=1000", right[i].runs, right[i].count, 1000 * right[i].runs);
        assert_played_right();
        assert_string_equal(played.readings.list[0].name, "lost");
        assert_near(played.readings.list[0].value, right[i].lost, 1e-9);
        assert_string_equal(played.readings.list[1].name, "kept");
        assert_near(played.readings.list[1].value, right[i].kept, 0);
        play_race("op=plain,n=1000", wrong[i].runs, wrong[i].count, 1000 * wrong[i].runs);
        assert_played_wrong("not between");
    }
    play_race("op=plain,n=1000", 4, 500, 3000);
    assert_played_wrong("reports 3000 increments");
}

static void the_atomic_must_lose_none(void **state) {
    (void)state;
    play_race("op=atomic,n=1000", 4, 3999, 4000);
    assert_played_wrong("is 3999, not 4000");
    play_race("op=atomic,n=1000", 4, 4000, 4000);
    assert_played_right();
    play_race("op=atomic,n=1Gi", 5, 1 << 30, 1 << 30); // both words have wrapped
    assert_played_right();
}

// The lanes of a subgroup all read the word before any of them writes it.
static void the_driver_loses_increments_in_every_round(void **state) {
    (void)state;
    struct vb_case bench_case = case_of("atomic/race", "op=plain,n=4096");
    struct vb_pace pace = {0};
    struct vb_error error;
    struct vb_bench_instance *instance = vb_bench_instance_create(&context, &bench_case, &pace, &error);
    assert_ok(instance && vb_bench_instance_round(instance, &error) &&
                  vb_bench_instance_round(instance, &error),
              error);
    struct vb_figure lost = vb_record_figure(vb_bench_instance_record(instance), "lost");
    assert_int_equal(lost.rounds, 2);
    assert_true(lost.median >= 100 - 100.0 / context.caps.subgroup_size && lost.median < 100);
    vb_bench_instance_destroy(instance);
}

static void a_chain_must_return_every_value_of_its_counter(void **state) {
    (void)state;
    played_start(case_of("atomic/latency", "steps=3"), 32);
    uint32_t operand = *(uint32_t *)played.data[0], *words = played.data[1];
    played.runs = 2;
    words[0] = 6 * operand;
    words[1] = (3 + 4 + 5) * operand;
    assert_played_right();
    words[1] = (3 + 3 + 3) * operand;
    assert_played_wrong("came back");
    words[0] = 5 * operand;
    assert_played_wrong("the counter");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_matches_values_worked_by_hand),
        cmocka_unit_test_teardown(a_race_must_leave_a_count_between_one_and_the_total, played_end),
        cmocka_unit_test_teardown(the_atomic_must_lose_none, played_end),
        cmocka_unit_test(the_driver_loses_increments_in_every_round),
        cmocka_unit_test_teardown(a_chain_must_return_every_value_of_its_counter, played_end),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
