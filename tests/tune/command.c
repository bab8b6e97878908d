// `vkbench tune` as a user runs it, and the runs that follow.
#include "layer/under.h"

// By default this takes two passes, each of 256 x 16 loads of 4 elements a workgroup. From 32 items it takes
// one.
#define SUM "reduce/shared/type=u32,op=sum,n=32768,finish=pass"

// Never reached: each search ends by itself, however busy the machine.
#define AMPLE "--budget", "1000"

static void a_winner_is_saved_and_used(void **state) {
    (void)state;
    // A planted delay before each dispatch makes one pass the winner.
    struct outcome tuned =
        program_run((struct launch){.args = WORDS("tune", "--filter", SUM, "--set", "workgroup=256", AMPLE),
                                    .env = UNDER_LAYER("VKBENCH_DELAY_EXECUTE=25", "XDG_CONFIG_HOME",
                                                       scratch_format("HOME=%s", scratch_folder()))});
    const char *path = NULL;
    assert_status(tuned, 0);
    assert_contains(tuned.out, "Saved 1 of 1");
    assert_int_equal(scratch_glob(".config/vkbench/*/*", &path), 1);
    json_t *saved = scratch_json(scratch_read(path, NULL));
    double items = number_at(saved, "entries.0.config.items");
    assert_true(items >= 32);
    assert_near(number_at(saved, "entries.0.config.workgroup"), 256, 0);

    // Where the support code points XDG_CONFIG_HOME.
    assert_int_equal(rename(".config", "config"), 0);
    const char *name = path + strlen(".config/vkbench/");
    struct outcome used = run_vkbench("--filter", SUM, "--once", "--out", "-");
    json_t *result = outcome_json(used);
    assert_near(number_at(result, "cases.0.config.items"), items, 0);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_string_equal(text_at(result, "tuning.file"), name);
    assert_string_equal(text_at(result, "tuning.cases.0"), SUM);
    assert_contains(used.err, "Tuning   1 case, from");
    assert_lacks(used.out, scratch_folder());

    result = run_result("--filter", SUM, "--once", "--no-tuning");
    assert_near(number_at(result, "cases.0.config.items"), 16, 0);
    assert_null(json_at(result, "tuning"));

    assert_int_equal(rename("config/vkbench", "moved"), 0);
    assert_contains(run_vkbench("explain", SUM, "--tuning", "moved").out,
                    scratch_format("items=%.0f", items));
    assert_contains(run_vkbench("explain", SUM).out, "items=16");
}

// The default makes 16 workgroups, and each smaller workgroup size more. Each fault has a folder of its own,
// because a search that starts from an earlier winner may never reach the small sizes.
static struct outcome tune_with(const char *fault) {
    return program_run((struct launch){
        .args = WORDS("tune", "--filter", SMALL_CASE, AMPLE, "--tuning", fault), .env = UNDER_LAYER(fault)});
}

static void bad_candidates_are_survived(void **state) {
    (void)state;
    const char *const faults[][2] = {{"VKBENCH_CRASH_FROM=32", "the worker crashed"},
                                     {"VKBENCH_DROP_FROM=32", "wrong output"}};
    for (size_t i = 0; i < VB_COUNT(faults); i++) {
        struct outcome outcome = tune_with(faults[i][0]);
        assert_status(outcome, 0);
        assert_contains(outcome.err, scratch_format("workgroup=128 is rejected: %s", faults[i][1]));
        assert_contains(outcome.out, "3 timed");
        assert_lacks(outcome.out, "workgroup=128");
        assert_lacks(outcome.out, "workgroup=64");
    }
}

static void a_wrong_default_is_a_fault(void **state) {
    (void)state;
    struct outcome outcome = tune_with("VKBENCH_DROP_FROM=16");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "wrong output");
    assert_int_equal(scratch_glob("*/*/*.json", NULL), 0);
}

static void mistakes_are_named(void **state) {
    (void)state;
    scratch_write("file", "x", 1);
    const struct {
        const char *const *args;
        const char *message;
    } mistakes[] = {
        {WORDS("tune"), "nothing is selected"},
        {WORDS("tune", "--all", "--budget", "0"), "--budget takes"},
        {WORDS("tune", "--all", "--budget", "1m"), "--budget takes"},
        {WORDS("tune", "--all", "--device", "all"), "one device"},
        {WORDS("tune", "--filter", "scaling/spread"), "scaling/spread is not tuned"},
        {WORDS("tune", "--filter", SMALL_CASE, "--tuning", "file"), "not a folder"},
    };
    for (size_t i = 0; i < VB_COUNT(mistakes); i++) {
        struct outcome outcome = program_run((struct launch){.args = mistakes[i].args});
        assert_status(outcome, 2);
        assert_contains(outcome.err, mistakes[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_winner_is_saved_and_used),
        scratch_test(bad_candidates_are_survived),
        scratch_test(a_wrong_default_is_a_fault),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
