// Finishing a run, by the command and by the library.
#include "api/calls.h"
#include "base/system.h"
#include "runner/partial.h"

#include <signal.h>

static struct vkbench_error error;

// Leaves a.json with the first family.
static json_t *begin(void) {
    struct program program = start_with_fault(
        (struct launch){WORDS(THREE_FAMILIES, "--seed", "77", "--out", "a.json"), HANGING_LATER});
    assert_int_equal(kill(program.id, SIGTERM), 0);
    assert_status(program_finish(program), 128 + SIGTERM);
    return scratch_load("a.json");
}

static void it_keeps_the_cases_and_the_settings(void **state) {
    (void)state;
    json_t *before = begin();
    struct outcome outcome = run_vkbench("--resume", "a.json", "--out", "b.json");
    assert_status(outcome, 0);
    assert_lacks(outcome.err, "running matmul");
    assert_contains(outcome.err, "changed since the run began"); // the test layer is gone
    assert_true(json_equal(scratch_load("a.json"), before));
    json_t *after = scratch_load("b.json");
    assert_holds(after, true, "vvv");
    for (const char *const *key = WORDS("cases.0", "started", "sampling", "device"); *key; key++)
        assert_true(json_equal(json_at(after, *key), json_at(before, *key)));
    assert_near(number_at(after, "seed"), 77, 0);
    assert_near(number_at(after, "resumed.0.kept"), 1, 0);
    assert_contains(text_at(after, "resumed.0.differences.0"), "VK_LAYER_VKBENCH_test");

    outcome = run_vkbench("--resume", "b.json");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "b.json is complete, so there is nothing to resume");
    assert_true(json_equal(scratch_load("b.json"), after));
}

// The pause before the second family would last for days.
static void a_pause_is_interrupted_and_the_options_are_restored(void **state) {
    (void)state;
    struct program program = program_start(
        (struct launch){WORDS("--filter", FIRST, "--filter", SECOND, "--filter", THIRD, "--exclude", "atomic",
                              "--rounds", "1", "--samples", "9", "--pause", "1000000", "--memory-type", "0",
                              "--label", "fan=off", "--out", "a.json")});
    program_await(program, "running reduce");
    vb_sleep(500 * VB_MS); // so that the signal is likely to find it resting
    assert_int_equal(kill(program.id, SIGINT), 0);
    assert_status(program_finish(program), 128 + SIGINT);
    json_t *before = scratch_load("a.json");
    assert_holds(before, false, "v");

    struct outcome outcome = run_vkbench("--resume", "a.json");
    assert_status(outcome, 0);
    assert_lacks(outcome.err, "changed since the run began");
    json_t *after = scratch_load("a.json");
    assert_holds(after, true, "vv");
    assert_true(json_equal(json_at(after, "sampling"), json_at(before, "sampling")));
    assert_int_equal(json_array_size(json_at(after, "cases.1.metrics.execute.rounds.0")), 9);
    assert_near(number_at(after, "sampling.memory_type"), 0, 0);
    assert_string_equal(text_at(after, "labels.fan"), "off");
    assert_string_equal(text_at(after, "selection.excludes.0"), "atomic");

    // A run that was stopped before its device opened gets a new header.
    json_object_del(before, "device");
    json_array_clear(json_at(before, "cases"));
    json_object_del(json_at(before, "sampling"), "pause_ns");
    assert_int_equal(json_dump_file(before, "early.json", 0), 0);
    after = run_result("--resume", "early.json");
    assert_holds(after, true, "vv");
    assert_string_equal(text_at(after, "labels.fan"), "off");
}

static void assert_refused(const char *const *args, const char *cause) {
    const char *before = scratch_read(args[1], NULL);
    struct outcome outcome = program_run((struct launch){args});
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
    assert_string_equal(scratch_read(args[1], NULL), before);
}

static void it_refuses_to_mix_unlike_runs(void **state) {
    (void)state;
    static const struct {
        const char *parent, *key, *value, *cause;
    } edits[] = {
        {"device", "name", "\"Another GPU\"", "it began on Another GPU"},
        {"device", "driver", "\"older 1.0\"", "with the driver older 1.0"},
        {"host", "emulated", "true", "it began under an emulator, and this run is without one"},
        {"cases.0", "revision", "99", "it has revision 99 of " FIRST},
        {"cases.0", "id", "\"matmul/gone\"", "which this build does not select"},
        {"selection", "cases", "4", "it selected 4 cases, and this build selects 3"},
        {"selection", "filters", "[\"gone/*\"]", "its selection is not valid in this build"},
        {"selection", "filters", "[7]", "its selection is not valid in this build"},
        {"selection", "filters", "null", "it records no selection"},
        {"selection", "summary", "true", "it is a summary"},
        {"selection", "excludes", "[\"gone/*\"]", "its selection is not valid in this build"},
        {"sampling", "warm_ups", "4", "\"sampling\" is none that this build has"},
        {"sampling", "rounds", "0", "a run takes 1 to 1000 rounds, not 0"},
        {"sampling", "samples", "1001", "a round takes 1 to 1000 samples, not 1001"},
        {"sampling", "pause_ns", "-1", "\"pause_ns\" is out of range"},
        {"sampling", "memory_type", "32", "there is no memory type 32"},
        {"sampling", "pipeline_cache", "true", "it began with --pipeline-cache"},
    };
    begin();
    for (size_t i = 0; i < VB_COUNT(edits); i++) {
        json_t *result = scratch_load("a.json"),
               *value = scratch_json(scratch_format("[%s]", edits[i].value));
        json_object_set(json_at(result, edits[i].parent), edits[i].key, json_at(value, "0"));
        assert_int_equal(json_dump_file(result, "edited.json", 0), 0);
        assert_refused(WORDS("--resume", "edited.json"), edits[i].cause);
    }
    assert_refused(WORDS("--resume", "a.json", "--in-process"), "it began in a worker process");
    assert_refused(WORDS("--resume", "a.json", "--seed", "1"), "--seed does not apply to --resume");
    assert_refused(WORDS("--resume", "a.json", "--device", "all"), "--device cannot be all");
    scratch_write("cut.json", scratch_read("a.json", NULL), 300);
    assert_refused(WORDS("--resume", "cut.json"), "cut.json");
}

static void keep(void *context, const struct vkbench_result *result) {
    ++*(int *)context;
    assert_works(vkbench_result_replace(result, "kept.json", &error));
}

static int cancel_after_one(void *context) {
    return *(int *)context == 1;
}

static void through_the_library(void **state) {
    (void)state;
    int checkpoints = 0;
    struct vkbench_selection selection = {sizeof selection, LIST(FIRST, SECOND, THIRD)};
    struct vkbench_options options = {sizeof options,
                                      VKBENCH_PATH,
                                      .sampling = VKBENCH_SAMPLING_ONCE,
                                      .flags = VKBENCH_NO_TUNING,
                                      .context = &checkpoints,
                                      .cancel = cancel_after_one,
                                      .checkpoint = keep};
    struct vkbench_cases *cases;
    struct vkbench_result *result, *earlier;
    assert_works(vkbench_cases_select(&selection, &cases, &error));
    assert_fails(vkbench_run(cases, &options, &result, &error), VKBENCH_CANCELLED, "interrupted");
    vkbench_result_free(result);
    assert_holds(scratch_load("kept.json"), false, "v");

    assert_works(vkbench_result_load("kept.json", &earlier, &error));
    options.resume = earlier;
    options.cancel = NULL;
    assert_invalid(vkbench_run(cases, &options, &result, &error), "`cases` must be NULL");
    assert_invalid(vkbench_run(NULL, &options, &result, &error), "must not be set");
    options.sampling = options.flags = 0;
    assert_works(vkbench_run(NULL, &options, &result, &error));
    assert_int_equal(checkpoints, 3);
    assert_holds(scratch_load("kept.json"), true, "vvv");
    vkbench_result_free(result);
    vkbench_result_free(earlier);
    vkbench_cases_free(cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_keeps_the_cases_and_the_settings),
        scratch_test(a_pause_is_interrupted_and_the_options_are_restored),
        scratch_test(it_refuses_to_mix_unlike_runs),
        scratch_test(through_the_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
