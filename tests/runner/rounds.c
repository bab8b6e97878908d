// Side B changes between rounds. That shows only because every round has workers of its own.
#include "runner/ab_sides.h"
#include "runner/paired/ab.h"
#include "runner/selection/select.h"
#include "runner/worker/environment.h"

struct scenario {
    const char *before, *stage, *after; // B's words, and the stage from which it has the others
    bool a_as_after;                    // side A has those too, throughout
    uint64_t memory;                    // if not 0, what side A is said to have
    double budget_ns;
    const char *back; // if not NULL, the stage from which B has its first words again
    char last_stage[64];
    size_t last_total; // of the cases in that stage
    struct vb_ab ab;
    struct vb_variables variables[2];
    struct vb_comparison comparison;
};

static void change_side(void *context, const struct vb_progress *progress) {
    struct scenario *scenario = context;
    VB_COPY(scenario->last_stage, progress->stage);
    scenario->last_total = progress->total;
    if (scenario->back && !strcmp(progress->stage, scenario->back))
        scenario->ab.sides[1].client.environment = scenario->variables[0].list;
    if (scenario->memory)
        scenario->ab.sides[0].caps.memory =
            strcmp(progress->stage, "checking side A") ? scenario->memory : VB_GIB;
    if (!strcmp(progress->stage, scenario->stage))
        scenario->ab.sides[1].client.environment = scenario->variables[1].list;
}

static void compare_sides(struct scenario *scenario, double threshold, struct vb_strings filters) {
    struct vb_ab *ab = &scenario->ab;
    struct vb_cases cases;
    struct vb_error error;
    *ab = (struct vb_ab){.budget_ns = scenario->budget_ns};
    scenario->comparison.threshold = threshold;
    assert_ok(vb_variables_parse(&scenario->variables[0], scenario->before, &error) &&
                  vb_variables_parse(&scenario->variables[1], scenario->after, &error) &&
                  vb_select(&(struct vb_selection){.filters = filters}, &cases, &error),
              error);
    for (size_t side = 0; side < 2; side++) {
        ab->sides[side].settings = (struct vb_settings){
            .queue_family = VB_ANY_QUEUE_FAMILY, .seed = 1, .sampling = VB_SAMPLING_QUICK};
        ab->sides[side].progress = change_side;
        ab->sides[side].context = scenario;
        ab->sides[side].client.executable = VKBENCH_PATH;
    }
    ab->sides[0].client.environment = scenario->a_as_after ? scenario->variables[1].list : NULL;
    ab->sides[1].client.environment = scenario->variables[0].list;
    assert_ok(vb_ab_open(ab, &error) && vb_ab_compare(ab, &cases, &scenario->comparison, &error), error);
    assert_int_equal(scenario->comparison.count, filters.count);
    vb_cases_free(&cases);
}

static void end(struct scenario *scenario) {
    vb_ab_free(&scenario->ab);
    vb_variables_free(&scenario->variables[0]);
    vb_variables_free(&scenario->variables[1]);
    vb_comparison_free(&scenario->comparison);
}

static void assert_lost_in_round_2(const char *fault, const char *reason) {
    struct scenario scenario = {"", "round 2 of 3", fault};
    compare_sides(&scenario, 1e4, (struct vb_strings){(const char *[]){TINY_CASE, SMALL_CASE}, 2});
    const struct vb_judgement *lost = &scenario.comparison.list[0], *other = lost + 1;
    assert_string_equal(lost->id, SMALL_CASE);
    assert_int_equal(lost->verdict, VB_INCOMPARABLE);
    assert_true(lost->regression);
    assert_near(lost->ratio, 0, 0);
    assert_contains(lost->reason, reason);
    assert_int_equal(other->verdict, VB_SAME);
    assert_int_equal(scenario.ab.faults, 1);
    end(&scenario);
}

static void every_round_is_verified_and_supervised(void **state) {
    (void)state;
    assert_lost_in_round_2(FAULTY("VKBENCH_DROP_FROM=2"), "wrong on side B");
    assert_lost_in_round_2(FAULTY("VKBENCH_CRASH_FROM=2"), "failed on side B: the worker crashed");
}

#define COSTING(ms) FAULTY("VKBENCH_DISPATCH_COST=" #ms)

static const struct vb_judgement *compare_tiny_case(struct scenario *scenario) {
    compare_sides(scenario, 0.03, (struct vb_strings){(const char *[]){TINY_CASE}, 1});
    return &scenario->comparison.list[0];
}

// B is twice as slow in the first two rounds. An interval leaves out two rounds from the 16th on.
static void a_slow_spell_is_outlasted_only_with_a_budget(void **state) {
    (void)state;
    struct scenario scenario = {COSTING(2), "round 3 of 3", COSTING(1), true};
    const struct vb_judgement *judgement = compare_tiny_case(&scenario);
    assert_int_equal(judgement->verdict, VB_INCONCLUSIVE);
    assert_contains(judgement->reason, "after 12 rounds");
    assert_contains(vb_text_string(&scenario.ab.sides[0].notes), "1 case is still undecided: --budget");
    end(&scenario);

    scenario = (struct scenario){COSTING(2), "round 3 of 3", COSTING(1), true, .budget_ns = 1e6 * VB_SECOND};
    judgement = compare_tiny_case(&scenario);
    assert_int_equal(judgement->verdict, VB_SAME);
    assert_near(judgement->high, 1, 1e-9);
    assert_string_equal(scenario.last_stage, "extra round 13");
    end(&scenario);
}

// B ties in the first round, and loses the others. That takes 18 rounds to show, of which 3 were planned.
static void a_case_that_looks_changed_goes_on_without_a_budget(void **state) {
    (void)state;
    struct scenario scenario = {COSTING(1.1), "round 1 of 3", COSTING(1), true, .back = "round 2 of 3"};
    const struct vb_judgement *judgement = compare_tiny_case(&scenario);
    assert_int_equal(judgement->verdict, VB_SLOWER);
    assert_near(judgement->ratio, 1.1, 1e-6);
    assert_string_equal(scenario.last_stage, "extra round 15");
    end(&scenario);
}

static void a_spent_budget_ends_the_extra_rounds_but_not_the_planned_ones(void **state) {
    (void)state;
    struct scenario scenario = {COSTING(2), "", COSTING(1), true, .budget_ns = 1};
    const struct vb_judgement *judgement = compare_tiny_case(&scenario);
    assert_int_equal(judgement->verdict, VB_INCONCLUSIVE);
    assert_near(judgement->ratio, 2, 1e-6);
    assert_string_equal(scenario.last_stage, "round 3 of 3");
    assert_contains(vb_text_string(&scenario.ab.sides[0].notes), "the budget ran out");
    end(&scenario);
}

// On side B the tiny case, with its one workgroup, is 2 % slower, and the other is far slower.
static void only_undecided_cases_get_extra_rounds(void **state) {
    (void)state;
    struct scenario scenario = {FAULTY("VKBENCH_DISPATCH_COST=1 VKBENCH_GROUP_COST=0.02"), "", COSTING(1),
                                true};
    compare_sides(&scenario, 0.03, (struct vb_strings){(const char *[]){TINY_CASE, SMALL_CASE}, 2});
    assert_string_equal(scenario.comparison.list[0].id, SMALL_CASE);
    assert_int_equal(scenario.comparison.list[0].verdict, VB_SLOWER);
    assert_int_equal(scenario.comparison.list[1].verdict, VB_SAME);
    assert_string_equal(scenario.last_stage, "extra round 9");
    assert_int_equal(scenario.last_total, 1);
    end(&scenario);
}

static void both_sides_must_fit_in_memory_together(void **state) {
    (void)state;
    // Three matrices of 16 KiB fit once, but not twice.
    struct scenario scenario = {"", "", "", .memory = 80 * VB_KIB};
    compare_sides(&scenario, 0, (struct vb_strings){(const char *[]){SMALL_CASE}, 1});
    assert_int_equal(scenario.comparison.list[0].verdict, VB_INCOMPARABLE);
    assert_contains(scenario.comparison.list[0].reason, "skipped on both sides: together they need 96");
    assert_int_equal(scenario.ab.faults, 0);
    end(&scenario);
}

static void each_way_of_failing_to_exit_is_noted_once(void **state) {
    (void)state;
    struct scenario scenario = {FAULTY("VKBENCH_FAULT_IN=exit VKBENCH_FAULT_TIMES=9 VKBENCH_FAULT_BY=crash"),
                                "round 3 of 3",
                                FAULTY("VKBENCH_FAULT_IN=exit VKBENCH_FAULT_TIMES=9 VKBENCH_FAULT_BY=hang")};
    compare_sides(&scenario, 1e4, (struct vb_strings){(const char *[]){TINY_CASE}, 1});
    const char *notes = vb_text_string(&scenario.ab.sides[1].notes);
    const char *crash = "side B: the worker was killed by signal 11";
    assert_contains(notes, crash);
    assert_lacks(strstr(notes, crash) + 1, crash);
    assert_contains(notes, "side B: the worker did not exit, and was killed");
    end(&scenario);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_round_is_verified_and_supervised),
        scratch_test(a_slow_spell_is_outlasted_only_with_a_budget),
        scratch_test(a_case_that_looks_changed_goes_on_without_a_budget),
        scratch_test(a_spent_budget_ends_the_extra_rounds_but_not_the_planned_ones),
        scratch_test(only_undecided_cases_get_extra_rounds),
        scratch_test(both_sides_must_fit_in_memory_together),
        scratch_test(each_way_of_failing_to_exit_is_noted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
