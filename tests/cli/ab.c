// `vkbench ab`, as its users meet it. A planted delay is many times the tiny case, and a test that expects no
// alarm has a threshold far above the noise, so a busy machine changes no verdict.
#include "runner/ab_sides.h"

#include <signal.h>
#include <sys/stat.h>

#define DELAYED FAULTY("VKBENCH_DELAY_EXECUTE=30")
#define run_ab(...) run_vkbench("ab", "--quick", "--format", "json", __VA_ARGS__)

static json_t *case_of(struct outcome outcome, const char *id) {
    json_t *cases = json_at(scratch_json(outcome.out), "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!strcmp(text_at(json_array_get(cases, i), "id"), id))
            return json_array_get(cases, i);
    fail_msg("%s is not in %s", id, outcome.out);
    return NULL;
}

static void a_delay_on_b_is_slower(void **state) {
    (void)state;
    struct outcome outcome = run_ab("--filter", TINY_CASE, "--a", "", "--b", DELAYED);
    assert_status(outcome, 1);
    assert_string_equal(text_at(case_of(outcome, TINY_CASE), "verdict"), "slower");
    assert_true(number_at(case_of(outcome, TINY_CASE), "ratio") > 1.03);
    assert_contains(outcome.out, "VK_LAYER_VKBENCH_test");
    assert_contains(outcome.err, "extra round 8");
}

static void a_delay_on_a_is_faster_in_a_host_benchmark(void **state) {
    (void)state;
    const char *id = "dispatch/wait/by=block";
    struct outcome outcome = run_ab("--filter", id, "--a", FAULTY("VKBENCH_DELAY_SUBMIT=30"));
    assert_status(outcome, 0);
    assert_string_equal(text_at(case_of(outcome, id), "verdict"), "faster");
    assert_true(number_at(case_of(outcome, id), "ratio") < 1);
}

static void a_skipped_case_is_still_marked_vendor_specific(void **state) {
    (void)state;
    struct outcome outcome = run_vkbench("ab", "--quick", "--filter", "matmul/coopmat2");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "skipped on both sides");
    assert_contains(outcome.out, "k=1024 (vendor-specific)");
}

static void equal_sides_are_not_flagged(void **state) {
    (void)state;
    struct outcome outcome =
        run_ab("--filter", TINY_CASE, "--a", DELAYED, "--b", DELAYED, "--threshold", "100");
    assert_status(outcome, 0);
    assert_string_equal(text_at(case_of(outcome, TINY_CASE), "verdict"), "same");
    assert_contains(outcome.err, "the sides are set up alike");
    assert_lacks(outcome.err, "extra round 7");
}

static void assert_one_case_is_lost(const char *side, const char *words, const char *reason) {
    struct outcome outcome =
        run_ab("--filter", TINY_CASE, "--filter", SMALL_CASE, side, words, "--threshold", "99999");
    assert_status(outcome, 1);
    assert_string_equal(text_at(case_of(outcome, SMALL_CASE), "verdict"), "incomparable");
    assert_contains(text_at(case_of(outcome, SMALL_CASE), "reason"), reason);
    assert_string_equal(text_at(case_of(outcome, TINY_CASE), "verdict"), "same");
}

static void a_side_that_is_wrong_or_crashes_loses_one_case(void **state) {
    (void)state;
    assert_one_case_is_lost("--b", FAULTY("VKBENCH_DROP_FROM=2"), "wrong on side B: wrong output");
    assert_one_case_is_lost("--a", FAULTY("VKBENCH_CRASH_FROM=2"), "failed on side A: the worker crashed");
}

static void a_skip_is_no_fault(void **state) {
    (void)state;
    const char *id = "matmul/naive/type=f32,m=4096,n=4096,k=4096";
    struct outcome outcome = run_ab("--filter", id);
    assert_status(outcome, 0);
    assert_string_equal(text_at(case_of(outcome, id), "verdict"), "incomparable");
    assert_contains(text_at(case_of(outcome, id), "reason"), "beyond the time budget");
    assert_contains(outcome.err, "no case could be compared");
}

static void sides_may_differ_by_device(void **state) {
    (void)state;
    const char *env[3];
    struct launch launch = {WORDS("ab", "--quick", "--filter", TINY_CASE, "--threshold", "99999",
                                  "--a-device", "0", "--b-device", "1", "--b", "LP_NATIVE_VECTOR_WIDTH=128",
                                  "--out", "table.txt"),
                            with_two_devices(env)};
    assert_status(program_run(launch), 0);
    const char *table = scratch_read("table.txt", NULL);
    assert_contains(table, "device 1");
    assert_contains(table, "128 bits");
    assert_true(strstr(table, "128 bits") < strstr(table, TINY_CASE));
    // Without the second driver, only side B has no device.
    launch.env = NULL;
    struct outcome outcome = program_run(launch);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "side B: no device matches \"1\"");
}

static void a_side_with_no_device_is_named(void **state) {
    (void)state;
    const char *words = "VK_DRIVER_FILES=absent.json VK_ICD_FILENAMES=absent.json";
    for (const char *const *side = WORDS("--a", "--b"); *side; side++) {
        struct outcome outcome = run_ab("--filter", TINY_CASE, *side, words);
        assert_status(outcome, 3);
        assert_contains(outcome.err, (*side)[2] == 'a' ? "side A: " : "side B: ");
        assert_string_equal(outcome.out, "");
    }
}

static void bad_usage_says_why(void **state) {
    (void)state;
    static const char *const table[][3] = {
        {"--b", "LP_NUM_THREADS", "--b: \"LP_NUM_THREADS\" is not of the form VAR=value"},
        {"--a", "A='x", "--a: the quote"},
        {"--device", "all", "a side has one device"},
        {"--filter", "nothing", "nothing"},
        {"--out", "absent/table.txt", "absent/table.txt"},
    };
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        struct outcome outcome = run_ab(table[i][0], table[i][1]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, table[i][2]);
    }
}

static struct outcome interrupt(const char *const *args, const char *moment) {
    assert_int_equal(mkdir("tmp", 0700), 0);
    struct program program = program_start((struct launch){
        args, WORDS(scratch_format("TMPDIR=%s/tmp", scratch_folder()),
                    scratch_format("MESA_SHADER_CACHE_DIR=%s/tmp/users-cache", scratch_folder()))});
    program_await(program, moment);
    assert_int_equal(scratch_glob("tmp/vkbench-*", NULL), 2);
    assert_int_equal(kill(-program.id, SIGINT), 0);
    struct outcome outcome = program_finish(program);
    assert_status(outcome, 130);
    assert_int_equal(scratch_glob("tmp/*", NULL), 0);
    return outcome;
}

static void an_interrupt_gives_no_verdict_and_leaves_nothing(void **state) {
    (void)state;
    struct outcome outcome =
        interrupt(WORDS("ab", "--filter", TINY_CASE, "--b", DELAYED, "--format", "json"), "round 2 of 12");
    json_t *judgement = case_of(outcome, TINY_CASE);
    assert_string_equal(text_at(judgement, "verdict"), "inconclusive");
    assert_contains(text_at(judgement, "reason"), "of 60 pairs");
    assert_true(number_at(judgement, "ratio") > 0);
}

static void with_no_selection_it_says_what_it_compares(void **state) {
    (void)state;
    assert_contains(interrupt(WORDS("ab"), "checking side A").err, "the smallest case of each kernel");
}

// Without a budget, one planned round allows four in all. Those are too few, and the reason says so.
static void rounds_and_samples_set_the_pairs(void **state) {
    (void)state;
    struct outcome outcome = run_ab("--filter", TINY_CASE, "--rounds", "1", "--samples", "2", "--pause",
                                    "0.01", "--threshold", "99999");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "round 1 of 1");
    assert_contains(text_at(case_of(outcome, TINY_CASE), "reason"), "it had 4 rounds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_delay_on_b_is_slower),
        scratch_test(a_delay_on_a_is_faster_in_a_host_benchmark),
        scratch_test(a_skipped_case_is_still_marked_vendor_specific),
        scratch_test(equal_sides_are_not_flagged),
        scratch_test(a_side_that_is_wrong_or_crashes_loses_one_case),
        scratch_test(rounds_and_samples_set_the_pairs),
        scratch_test(a_skip_is_no_fault),
        scratch_test(sides_may_differ_by_device),
        scratch_test(a_side_with_no_device_is_named),
        scratch_test(bad_usage_says_why),
        scratch_test(an_interrupt_gives_no_verdict_and_leaves_nothing),
        scratch_test(with_no_selection_it_says_what_it_compares),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
