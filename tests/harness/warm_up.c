// A device that is half as fast until it has been busy for 300 ms, and slows again after 100 ms idle.
#include "trusted.h"
#include "under_layer.h"

#define FAST (2 * VB_MS)
#define GOVERNED(...)                                                                                        \
    UNDER_LAYER("VKBENCH_DELAY_EXECUTE=2", "VKBENCH_GOVERNOR=1", "VKBENCH_STEADY=1", __VA_ARGS__)

#define SHADER                                                                                               \
    "shader", (SOURCE_DIR "/examples/shaders/saxpy.comp"), "--invocations", "64", "--push", "a=2", "--push", \
        "n=64", "--buffer", "0=f32[64]:random", "--buffer", "1=f32[64]:random"

static json_t *run_governed(const char *const *arguments) {
    return outcome_json(run_trusted((struct launch){arguments, GOVERNED(NULL)}));
}

static void assert_at_full_clock(json_t *result) {
    assert_near(number_at(result, "cases.0.metrics.execute.median"), FAST, 0.03 * FAST);
    assert_true(number_at(result, "cases.0.warm_up.ns") >= 300 * VB_MS);
}

static void a_single_case_reaches_the_full_clock(void **state) {
    (void)state;
    json_t *result = run_governed(WORDS("--filter", TINY_CASE, "--out", "-"));
    assert_at_full_clock(result);
    assert_near(number_at(result, "sampling.warm_up_ns"), 2 * VB_SECOND, 0);
}

static void a_users_shader_reaches_the_full_clock(void **state) {
    (void)state;
    assert_at_full_clock(run_governed(WORDS(SHADER, "--out", "-")));
    assert_at_full_clock(run_governed(WORDS(SHADER, "--no-restore", "--out", "-")));
}

static void without_a_warm_up_the_clock_is_low(void **state) {
    (void)state;
    json_t *result = run_governed(WORDS("--filter", TINY_CASE, "--quick", "--warm-up", "0", "--out", "-"));
    assert_near(number_at(result, "cases.0.metrics.execute.rounds.0.0"), 2 * FAST, 0);
    assert_null(json_at(result, "cases.0.warm_up"));
}

// Each round ends by creating the pipeline again, which here takes long enough for the clock to drop.
static void a_long_gap_is_followed_by_another_warm_up(void **state) {
    (void)state;
    json_t *result = outcome_json(
        run_trusted((struct launch){WORDS("--filter", TINY_CASE, "--quick", "--warm-up", "60", "--out", "-"),
                                    GOVERNED("VKBENCH_DELAY_PIPELINE=150")}));
    assert_at_full_clock(result);
    assert_near(number_at(result, "cases.0.warm_up.count"), 3, 0);
    assert_true(json_is_true(json_at(result, "cases.0.warm_up.settled")));
}

// A busy host can let the queue run empty. The clock is then low again, and steady for long enough to pass
// for the full one, unless the warm-up counts its time anew.
static void a_gap_inside_a_warm_up_prolongs_it(void **state) {
    (void)state;
    json_t *result = outcome_json(
        run_trusted((struct launch){WORDS("--filter", TINY_CASE, "--quick", "--warm-up", "60", "--out", "-"),
                                    GOVERNED("VKBENCH_STARVE_AT=280")}));
    assert_at_full_clock(result);
}

static void a_warm_up_that_reaches_its_limit_is_reported(void **state) {
    (void)state;
    struct outcome outcome = program_run((struct launch){
        WORDS("--filter", TINY_CASE, "--quick", "--warm-up", "0.05", "--out", "-"), GOVERNED(NULL)});
    assert_true(json_is_false(json_at(outcome_json(outcome), "cases.0.warm_up.settled")));
    assert_contains(outcome.err, "had not settled");
}

static void launches_and_single_iterations_get_no_warm_up(void **state) {
    (void)state;
    json_t *result = run_governed(WORDS("--filter", "dispatch/wait/by=block", "--filter",
                                        "startup/first_call/n=64", "--quick", "--out", "-"));
    assert_int_equal(json_array_size(json_at(result, "cases")), 2);
    assert_null(json_at(result, "cases.0.warm_up"));
    assert_null(json_at(result, "cases.1.warm_up"));
    assert_null(
        json_at(run_governed(WORDS("--filter", TINY_CASE, "--once", "--out", "-")), "cases.0.warm_up"));
    assert_null(json_at(run_result("--filter", TINY_CASE, "--quick"), "cases.0.warm_up"));
}

static void both_sides_of_ab_reach_the_full_clock(void **state) {
    (void)state;
    struct outcome outcome = program_run((struct launch){
        WORDS("ab", "--a", "", "--b", "", "--filter", TINY_CASE, "--quick", "--format", "json"),
        GOVERNED(NULL)});
    json_t *verdict = json_at(outcome_json(outcome), "cases.0");
    // Where a busy machine makes the device's clock look wrong, the host's times say nothing about this.
    const char *reason = json_string_value(json_at(verdict, "reason"));
    if (reason && strstr(reason, "host's clock"))
        skip();
    assert_near(number_at(verdict, "old_ns"), FAST, 0.03 * FAST);
    assert_near(number_at(verdict, "new_ns"), FAST, 0.03 * FAST);
}

static void a_bad_limit_is_refused(void **state) {
    (void)state;
    for (const char *const *seconds = WORDS("-1", "1s", "1,5", "1e3", ".", "9999999"); *seconds; seconds++) {
        struct outcome outcome = run_vkbench("--filter", TINY_CASE, "--warm-up", *seconds);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "--warm-up takes seconds");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_single_case_reaches_the_full_clock),
        scratch_test(a_users_shader_reaches_the_full_clock),
        scratch_test(without_a_warm_up_the_clock_is_low),
        scratch_test(a_long_gap_is_followed_by_another_warm_up),
        scratch_test(a_gap_inside_a_warm_up_prolongs_it),
        scratch_test(a_warm_up_that_reaches_its_limit_is_reported),
        scratch_test(launches_and_single_iterations_get_no_warm_up),
        scratch_test(both_sides_of_ab_reach_the_full_clock),
        scratch_test(a_bad_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
