// A device that is slow, but has not hung.
#include "under_layer.h"

#define SHADER                                                                                               \
    "shader", (SOURCE_DIR "/tests/cli/shaders/count.comp"), "--groups", "1", "--buffer", "0=u32[1]:zero"

static struct program start_slow(const char *const *arguments, const char *delay) {
    return program_start((struct launch){arguments, UNDER_LAYER("VKBENCH_DELAY_EXECUTE=1", delay)});
}

static json_t *case_of_run(struct program program) {
    return json_at(outcome_json(program_finish(program)), "cases.0");
}

// They only wait, so they run side by side.
static void the_timeout_governs_every_wait(void **state) {
    (void)state;
    struct program kernel =
        start_slow(WORDS("--filter", TINY_CASE, "--once", "--timeout", "400", "--out", "-"),
                   "VKBENCH_DELAY_FIRST=41000");
    struct program shader =
        start_slow(WORDS(SHADER, "--once", "--timeout", "400", "--out", "-"), "VKBENCH_DELAY_FIRST=11000");
    struct program by_default =
        start_slow(WORDS(SHADER, "--once", "--out", "-"), "VKBENCH_DELAY_FIRST=30000");
    // A round of seven such iterations takes longer than the timeout, but no one wait does.
    struct program steady =
        program_start((struct launch){WORDS("--filter", TINY_CASE, "--quick", "--timeout", "7", "--out", "-"),
                                      UNDER_LAYER("VKBENCH_DELAY_EXECUTE=1200")});

    struct outcome given_up = program_finish(by_default);
    assert_status(given_up, 1);
    assert_contains(given_up.out, "did not finish in 10 s. If it is only slow, raise --timeout");
    assert_true(number_at(case_of_run(shader), "metrics.first_dispatch.median") >= 11 * VB_SECOND);
    assert_string_equal(text_at(case_of_run(steady), "status"), "verified");
    assert_true(number_at(case_of_run(kernel), "metrics.first_dispatch.median") >= 41 * VB_SECOND);
}

// The smallest size takes 100 ms here, so this one is predicted to take 800 ms.
static json_t *run_with_limit(const char *filter, const char *option, const char *value) {
    return outcome_json(
        program_run((struct launch){WORDS("--filter", filter, "--once", "--out", "-", option, value),
                                    UNDER_LAYER("VKBENCH_DELAY_EXECUTE=100")}));
}

static void max_time_decides_what_is_skipped(void **state) {
    (void)state;
    const char *id = "matmul/naive/type=f32,m=128,n=128,k=128";
    assert_contains(text_at(run_with_limit(id, NULL, NULL), "cases.0.reason"), "budget of 50.0 ms");
    assert_contains(text_at(run_with_limit(id, "--max-time", "0.5"), "cases.0.reason"), "budget of 500 ms");
    json_t *result = run_with_limit(id, "--max-time", "60");
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_near(number_at(result, "sampling.max_time_ns"), 60 * VB_SECOND, 0);
    for (const char *const *seconds = WORDS("0", "-1", "10s", "0,5"); *seconds; seconds++) {
        struct outcome outcome = run_vkbench("--filter", id, "--max-time", *seconds);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "--max-time takes seconds");
    }
}

static void a_resumed_run_keeps_its_limits(void **state) {
    (void)state;
    json_t *stopped = run_result("--filter", TINY_CASE, "--quick", "--max-time", "7", "--warm-up", "0.01");
    json_object_set_new(stopped, "complete", json_false());
    json_array_clear(json_at(stopped, "cases"));
    assert_int_equal(json_dump_file(stopped, "a.json", 0), 0);
    json_t *finished = run_result("--resume", "a.json");
    assert_near(number_at(finished, "sampling.max_time_ns"), 7 * VB_SECOND, 0);
    assert_near(number_at(finished, "sampling.warm_up_ns"), 10 * VB_MS, 0);
    assert_non_null(json_at(finished, "cases.0.warm_up"));
    assert_status(run_vkbench("--resume", "a.json", "--max-time", "1"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_timeout_governs_every_wait),
        scratch_test(max_time_decides_what_is_skipped),
        scratch_test(a_resumed_run_keeps_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
