// Clocks that drop in mid-run, and another program on the device.
#include "result/drift.h"
#include "compare/runs.h"
#include "harness/trusted.h"
#include "layer/modules/timestamps.h"
#include "result/json.h"

#define DRIFTS(...) vb_drifts((const double[]){__VA_ARGS__}, VB_COUNT(((const double[]){__VA_ARGS__})))

static void a_step_needs_two_rounds_and_a_clear_gap(void **state) {
    (void)state;
    assert_true(DRIFTS(100, 101, 100, 101, 100, 101, 100, 101, 100, 101, 107, 107));
    assert_true(DRIFTS(107, 107, 100, 101, 100, 101, 100, 101, 100, 101, 100, 101));
    assert_true(DRIFTS(100, 101, 100, 101, 100, 101, 100, 101, 100, 101, 50, 70));
    assert_false(DRIFTS(100, 101, 100, 101, 100, 101, 100, 101, 100, 101, 106, 106));
    assert_false(DRIFTS(100, 101, 100, 101, 100, 101, 100, 101, 100, 101, 100, 300));
    assert_false(DRIFTS(100, 101, 100, 101, 100, 300, 300, 101, 100, 101, 100, 101));
    assert_false(DRIFTS(100, 120, 100, 120, 100, 120, 100, 120, 100, 120, 135, 135));
    assert_true(DRIFTS(1, 1, 1, 1, 2, 2, 2, 2));
    assert_false(DRIFTS(1, 1, 1, 2, 2, 2, 2));
    assert_false(DRIFTS(0, 0, 0, 0, 0, 0, 0, 0));
}

// Kendall's table for 12 values: S = 38, which is 14 pairs out of order, has p = 0.0044, and S = 36 has
// 0.0069.
static void a_trend_needs_order_and_size(void **state) {
    (void)state;
    assert_true(DRIFTS(100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111));
    assert_true(DRIFTS(111, 110, 109, 108, 107, 106, 105, 104, 103, 102, 101, 100));
    assert_false(DRIFTS(200, 201, 202, 203, 204, 205, 206, 207, 208, 209, 210, 211));
    assert_true(DRIFTS(103, 102, 101, 100, 105, 104, 107, 106, 111, 110, 109, 108));
    assert_false(DRIFTS(103, 102, 101, 100, 105, 107, 106, 104, 111, 110, 109, 108));
    double many[1000];
    for (size_t i = 0; i < VB_COUNT(many); i++)
        many[i] = 10000 + (double)i;
    assert_true(vb_drifts(many, VB_COUNT(many)));
}

static double uniform(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return ((double)(*seed >> 11) + 0.5) / 0x1p53;
}

// Of independent rounds with log-normal noise.
static double false_alarms(double sigma) {
    enum { RUNS = 20000 };
    uint64_t seed = 1;
    double alarms = 0, rounds[12];
    for (int run = 0; run < RUNS; run++) {
        for (size_t i = 0; i < VB_COUNT(rounds); i++) {
            double radius = sqrt(-2 * log(uniform(&seed)));
            rounds[i] = exp(sigma * radius * cos(2 * M_PI * uniform(&seed)));
        }
        alarms += vb_drifts(rounds, VB_COUNT(rounds));
    }
    print_message("noise of %g%%: %.2f%% false alarms\n", 100 * sigma, 100 * alarms / RUNS);
    return alarms / RUNS;
}

static void noise_alone_seldom_drifts(void **state) {
    (void)state;
    assert_true(false_alarms(0.01) == 0);
    assert_true(false_alarms(0.03) < 0.005);
    assert_true(false_alarms(0.3) < 0.015);
}

// A round is 6 samples, and a few come before the first.
static struct outcome run_slowed(const char *by, const char *from, const char *spell) {
    return run_trusted(
        (struct launch){WORDS("--filter", TINY_CASE, "--out", "-"),
                        UNDER_LAYER("VKBENCH_DELAY_EXECUTE=2", "VKBENCH_STEADY=1", by, from, spell)});
}

static void a_late_drop_is_flagged_everywhere(void **state) {
    (void)state;
    struct outcome steady = run_slowed(NULL, NULL, NULL),
                   run = run_slowed("VKBENCH_SLOW_BY=1.125", "VKBENCH_SLOW_FROM=61", NULL);
    assert_null(json_at(outcome_json(steady), "cases.0.metrics.execute.drifting"));
    assert_lacks(steady.err, "Drifting");
    assert_contains(shown_as(steady, "csv"), ",device,false,");
    scratch_write("steady.json", steady.out, strlen(steady.out));

    json_t *execute = json_at(outcome_json(run), "cases.0.metrics.execute");
    assert_true(number_at(execute, "spread") < VB_NOISY_SPREAD);
    assert_true(json_is_true(json_at(execute, "drifting")));
    assert_true(number_at(execute, "rounds.0.0") == 2e6 && number_at(execute, "rounds.11.4") == 2.25e6);
    assert_contains(run.err, scratch_format(" *%.1f%%", 100 * number_at(execute, "spread")));
    assert_contains(run.err, "Drifting cases, whose time changed during the run: 1 of 1.");
    assert_fits(run.err);
    assert_contains(shown_as(run, "markdown"), "verified, drifting");
    assert_contains(shown_as(run, "csv"), ",device,true,");
    assert_contains(shown_as(run, "gbench"), "\"label\": \"drifting\"");
    const char *page = report_of(run);
    assert_contains(page, "% drifting</span>");
    assert_contains(page, "; 1 drifting");
    assert_contains(run_vkbench("compare", "steady.json", "run.json").out, "a side drifted");
}

static void another_program_makes_a_case_noisy(void **state) {
    (void)state;
    struct outcome run = run_slowed("VKBENCH_SLOW_BY=2", "VKBENCH_SLOW_FROM=1", "VKBENCH_SLOW_SPELL=12");
    assert_true(number_at(outcome_json(run), "cases.0.metrics.execute.spread") > 0.3);
    assert_contains(run.err, "Noisy cases, above 5%: 1 of 1.");
}

// A side whose last two rounds take `late`. The stored flag is a lie.
static struct vb_result side(const char *clock, double ns, double late) {
    const char *text = scratch_format(
        "{\"format\":1,\"cases\":[{\"id\":\"a/"
        "b\",\"status\":\"verified\",\"metrics\":{\"execute\":{\"clock\":\"%s\",\"note\":\"timed by the %s's "
        "clock\","
        "\"drifting\":%s,\"rounds\":[[%g],[%g],[%g],[%g],[%g],[%g],[%g],[%g],[%g],[%g],[%g],[%g]]}}}]}",
        clock, clock, ns == late ? "true" : "false", ns, ns, ns, ns, ns, ns, ns, ns, ns, ns, late, late);
    struct vb_result result;
    struct vb_error error;
    assert_ok(vb_result_parse(&result, text, strlen(text), &error), error);
    return result;
}

static enum vb_verdict verdict(struct vb_result old, struct vb_result new) {
    struct vb_comparison comparison = {0};
    struct vb_error error;
    assert_ok(vb_compare_runs(&comparison, &old, &new, &(struct vb_strings){0}, VB_DEFAULT_THRESHOLD, &error),
              error);
    enum vb_verdict found = comparison.list[0].verdict;
    vb_comparison_free(&comparison);
    vb_result_free(&old);
    vb_result_free(&new);
    return found;
}

static void compare_doubts_drift_and_a_change_of_clock(void **state) {
    (void)state;
    assert_int_equal(verdict(side("device", 100, 100), side("device", 200, 200)), VB_SLOWER);
    assert_int_equal(verdict(side("device", 100, 100), side("device", 200, 240)), VB_INCONCLUSIVE);
    assert_int_equal(verdict(side("device", 100, 120), side("device", 200, 200)), VB_INCONCLUSIVE);
    assert_int_equal(verdict(side("device", 100, 120), side("device", 600, 600)), VB_SLOWER);
    assert_int_equal(verdict(side("device", 100, 100), side("host", 200, 200)), VB_INCOMPARABLE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_needs_two_rounds_and_a_clear_gap),
        cmocka_unit_test(a_trend_needs_order_and_size),
        cmocka_unit_test(noise_alone_seldom_drifts),
        scratch_test(a_late_drop_is_flagged_everywhere),
        scratch_test(another_program_makes_a_case_noisy),
        scratch_test(compare_doubts_drift_and_a_change_of_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
