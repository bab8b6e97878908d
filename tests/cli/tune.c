// `vkbench tune` as a user runs it, and the runs that follow.
#include "layer/modules/planted.h"
#include "runner/selection/select.h"
#include "runner/tuning/file.h"

// By default this takes two passes, each of 256 x 16 loads of 4 elements a workgroup. From 32 items, or 512
// invocations, it takes one.
#define SUM "reduce/shared/type=u32,op=sum,n=32768,finish=pass"

// Never reached: each search ends by itself, however busy the machine.
#define AMPLE "--budget", "1000"

// Each dispatch has a planted cost, so the fewest passes win.
static struct outcome tune_delayed(const char *const *args) {
    const char *home = scratch_format("HOME=%s", scratch_folder());
    return program_run((struct launch){
        .args = args, .env = UNDER_LAYER("VKBENCH_DISPATCH_COST=2", "XDG_CONFIG_HOME", home)});
}

static void a_winner_is_saved_and_used(void **state) {
    (void)state;
    struct outcome tuned = tune_delayed(WORDS("tune", "--filter", SUM, "--set", "items=16", AMPLE));
    const char *path = NULL;
    assert_status(tuned, 0);
    assert_contains(tuned.out, "Saved 1 of 1");
    assert_int_equal(scratch_glob(".config/vkbench/*/*", &path), 1);
    json_t *saved = scratch_load(path);
    double workgroup = number_at(saved, "entries.0.config.workgroup");
    assert_true(workgroup >= 512);
    assert_near(number_at(saved, "entries.0.config.items"), 16, 0);

    // Where the support code points XDG_CONFIG_HOME.
    assert_int_equal(rename(".config", "config"), 0);
    const char *name = path + strlen(".config/vkbench/");
    struct outcome used = run_vkbench("--filter", SUM, "--once", "--out", "-");
    json_t *result = outcome_json(used);
    assert_near(number_at(result, "cases.0.config.workgroup"), workgroup, 0);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_string_equal(text_at(result, "tuning.file"), name);
    assert_string_equal(text_at(result, "tuning.cases.0"), SUM);
    assert_contains(used.err, "Tuning   1 case, from");
    assert_lacks(used.out, scratch_folder());

    result = run_result("--filter", SUM, "--once", "--no-tuning");
    assert_near(number_at(result, "cases.0.config.workgroup"), 256, 0);
    assert_null(json_at(result, "tuning"));

    assert_int_equal(rename("config/vkbench", "moved"), 0);
    assert_contains(run_vkbench("explain", SUM, "--tuning", "moved").out,
                    scratch_format("workgroup=%.0f", workgroup));
    assert_contains(run_vkbench("explain", SUM).out, "workgroup=256");
}

// Saves an entry without measuring it.
static void plant_entry(const char *folder, const char *id, const char *set) {
    struct vb_run run = {.settings.queue_family = VB_ANY_QUEUE_FAMILY, .client.executable = VKBENCH_PATH};
    struct vb_tuning tuning;
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(&(struct vb_selection){{&id, 1}, {&set, 1}}, &cases, &error), error);
    assert_ok(vb_run_open(&run, &error) && vb_tuning_locate(&tuning, folder, &run, &error) &&
                  vb_tuning_save(&tuning, cases.list, 2, &error),
              error);
    vb_tuning_free(&tuning);
    vb_run_free(&run);
    vb_cases_free(&cases);
}

static json_t *entries_in(const char *folder) {
    const char *path = NULL;
    assert_int_equal(scratch_glob(scratch_format("%s/*/*.json", folder), &path), 1);
    return json_at(scratch_load(path), "entries");
}

// The default takes one pass, and the entry more. With each axis fixed, no third candidate can win by chance.
static void a_slow_entry_is_removed(void **state) {
    (void)state;
    const char *id = "reduce/shared/type=u32,op=sum,n=4096,finish=pass";
    plant_entry("old", id, "workgroup=32,items=1");
    struct outcome outcome = tune_delayed(
        WORDS("tune", "--filter", id, "--set", "workgroup=256,items=16", "--tuning", "old", AMPLE));
    assert_status(outcome, 0);
    assert_contains(outcome.out, "the earlier tuning, workgroup=32,items=1");
    assert_contains(outcome.out, "Removed 1 of 1");
    assert_int_equal(json_array_size(entries_in("old")), 0);
}

// One pass against the default's two. The search never tries the entry, and ends at the default.
static void a_fast_entry_outlives_a_search_that_excludes_it(void **state) {
    (void)state;
    plant_entry("old", SUM, "workgroup=256,items=32");
    struct outcome outcome = program_run((struct launch){
        .args = WORDS("tune", "--filter", SUM, "--set", "workgroup=256,items=16", "--tuning", "old", AMPLE),
        .env = UNDER_LAYER("VKBENCH_DISPATCH_COST=2")});
    assert_status(outcome, 0);
    assert_contains(outcome.out, "the earlier tuning stays");
    assert_near(number_at(entries_in("old"), "0.config.items"), 32, 0);
}

// The default makes 16 workgroups, and each smaller workgroup size more. All take the same planted time, so
// the search stays at the default, and tries each of its neighbours.
static struct outcome tune_with(const char *fault) {
    return program_run(
        (struct launch){.args = WORDS("tune", "--filter", SMALL_CASE, AMPLE, "--tuning", fault),
                        .env = UNDER_LAYER("VKBENCH_DISPATCH_COST=2", fault)});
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

static void a_wrong_entry_never_stays(void **state) {
    (void)state;
    const char *fault = "VKBENCH_DROP_FROM=32";
    plant_entry(fault, SMALL_CASE, "workgroup=32");
    struct outcome outcome = tune_with(fault);
    assert_status(outcome, 0);
    assert_contains(outcome.err, "workgroup=32 is rejected");
    assert_int_equal(json_array_size(entries_in(fault)), 0);
    assert_contains(outcome.out, "workgroup=32, was rejected");
}

static void a_wrong_default_is_a_fault(void **state) {
    (void)state;
    struct outcome outcome = tune_with("VKBENCH_DROP_FROM=16");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "wrong output");
    assert_int_equal(scratch_glob("*/*/*.json", NULL), 0);
}

static void every_candidate_is_listed(void **state) {
    (void)state;
    struct outcome outcome =
        program_run((struct launch){.args = WORDS("tune", "--filter", SMALL_CASE, AMPLE, "--format", "csv"),
                                    .env = UNDER_LAYER("VKBENCH_DISPATCH_COST=2", "VKBENCH_DROP_FROM=32")});
    assert_status(outcome, 0);
    const char *start = "id,trial,status,time_ns,rate,unit,winner,reason,\"workgroup\"\n"
                        "\"" SMALL_CASE "\",1,verified,2e6,2.62144e8,FLOP/s,1,\"\",256\n";
    assert_memory_equal(outcome.out, start, strlen(start));
    assert_contains(outcome.out, ",wrong,,,,0,\"wrong output");
    assert_contains(outcome.err, "3 timed");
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
        scratch_test(a_slow_entry_is_removed),
        scratch_test(a_fast_entry_outlives_a_search_that_excludes_it),
        scratch_test(a_wrong_entry_never_stays),
        scratch_test(bad_candidates_are_survived),
        scratch_test(a_wrong_default_is_a_fault),
        scratch_test(every_candidate_is_listed),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
