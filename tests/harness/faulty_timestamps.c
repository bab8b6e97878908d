// Whatever the device's timestamps do, a figure is right, or is the host's and says so.
#include "base/system.h"
#include "harness/trusted.h"
#include "layer/modules/timestamps.h"

#define SPLIT_CASE "dispatch/split/queue=idle,by=block"
#define OFFLOAD_CASE "offload/add/n=1024"
#define DELAY (4 * VB_MS)

struct run {
    struct outcome outcome;
    json_t *result, *kernel, *split, *offload;
    double ns; // all that it took
};

static json_t *with_id(json_t *list, const char *start) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!strncmp(text_at(json_array_get(list, i), "id"), start, strlen(start)))
            return json_array_get(list, i);
    fail_msg("there is no %s", start);
    return NULL;
}

static struct run run_with(const char *fault, bool trusted) {
    struct launch launch = {WORDS("--filter", TINY_CASE, "--filter", SPLIT_CASE, "--filter", OFFLOAD_CASE,
                                  "--quick", "--out", "-"),
                            UNDER_LAYER("VKBENCH_DELAY_EXECUTE=4", fault)};
    double start = vb_now();
    struct run run = {.outcome = trusted ? run_trusted(launch) : program_run(launch)};
    run.ns = vb_now() - start;
    run.result = outcome_json(run.outcome);
    json_t *cases = json_at(run.result, "cases");
    run.kernel = with_id(cases, TINY_CASE);
    run.split = with_id(cases, SPLIT_CASE);
    run.offload = with_id(cases, OFFLOAD_CASE);
    for (size_t i = 0; i < json_array_size(cases); i++)
        assert_string_equal(text_at(json_array_get(cases, i), "status"), "verified");
    return run;
}

// No sample is shorter than the delay, and together they are not longer than `most`. Returns their number.
static size_t assert_timed(json_t *record, const char *name, const char *clock, double most) {
    json_t *metric = json_at(record, scratch_format("metrics.%s", name)), *rounds = json_at(metric, "rounds");
    assert_string_equal(text_at(metric, "clock"), clock);
    size_t count = 0;
    double sum = 0;
    for (size_t r = 0; r < json_array_size(rounds); r++)
        for (size_t i = 0; i < json_array_size(json_array_get(rounds, r)); i++, count++) {
            double ns = number_at(rounds, scratch_format("%zu.%zu", r, i));
            assert_true(ns >= 0.99 * DELAY);
            sum += ns;
        }
    assert_true(count && sum <= most);
    return count;
}

static void assert_unmeasured(json_t *record, const char *name, const char *reason) {
    assert_null(json_at(record, scratch_format("metrics.%s", name)));
    assert_contains(text_at(record, scratch_format("unmeasured.%s", name)), reason);
}

static void assert_on_the_host(struct run run, const char *reason) {
    assert_int_equal(assert_timed(run.kernel, "execute", "host", run.ns), 15);
    assert_contains(text_at(run.kernel, "metrics.execute.note"), "timed by the host's clock");
    assert_contains(text_at(run.kernel, "metrics.execute.note"), reason);
    assert_contains(run.outcome.err, "sh "); // the mark, after a time's unit
    assert_contains(run.outcome.err, "Cases timed by the host's clock, which includes the submit: 1.");
    assert_timed(run.split, "launch", "host", run.ns);
    for (const char *const *part = WORDS("execute", "queued", "wake", "to_start"); *part; part++)
        assert_unmeasured(run.split, *part, reason);
    assert_timed(run.offload, "total", "host", run.ns);
    assert_unmeasured(run.offload, "kernel", reason);
}

static void a_useless_clock_is_replaced_at_start_up(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"VKBENCH_TIMESTAMPS_NONE=1", "the queue has no timestamps"},
        {"VKBENCH_TIMESTAMPS_UNREADY=1", "missing"},
        {"VKBENCH_TIMESTAMPS_ZERO=1", "zero"},
        {"VKBENCH_TIMESTAMPS_PERIOD=nan", "period is nan"},
        {"VKBENCH_TIMESTAMPS_PERIOD=40", "the host's clock"},
        {"VKBENCH_TIMESTAMPS_PERIOD=0.025", "times the host's clock"},
    };
    for (size_t i = 0; i < VB_COUNT(faults); i++) {
        struct run run = run_with(faults[i][0], false);
        assert_contains(text_at(run.result, "device.timestamps.distrusted"), faults[i][1]);
        assert_on_the_host(run, faults[i][1]);
    }
}

// The run has no note at its head then, so each figure must speak for itself.
static void a_clock_that_fails_later_is_replaced_in_every_view(void **state) {
    (void)state;
    struct run run = run_with("VKBENCH_TIMESTAMPS_ZERO=2", true);
    assert_on_the_host(run, "timestamps");
    assert_contains(shown_as(run.outcome, "markdown"), "verified: timed by the host");
    assert_contains(shown_as(run.outcome, "csv"), ",host,");
    assert_contains(shown_as(run.outcome, "gbench"), "\"label\": \"host clock\"");
    assert_contains(report_of(run.outcome), "% host clock</span>");
}

static void a_finding_says_whose_clock_it_rests_on(void **state) {
    (void)state;
    const char *const *args = WORDS("--filter", "atomic/latency", "--quick", "--out", "-");
    json_t *result =
        outcome_json(program_run((struct launch){args, UNDER_LAYER("VKBENCH_TIMESTAMPS_NONE=1")}));
    json_t *finding = with_id(json_at(result, "findings"), "lost_updates/latency");
    assert_true(number_at(finding, "value") > 0);
    assert_contains(text_at(finding, "text"), "Timed by the host's clock");
}

static void a_wrap_in_every_sample_costs_none(void **state) {
    (void)state;
    struct run run = run_with("VKBENCH_TIMESTAMPS_WRAP=2", true);
    assert_true(number_at(run.result, "device.timestamps.bits") == 36);
    assert_true(assert_timed(run.kernel, "execute", "device", run.ns) == 15);
    assert_timed(run.split, "execute", "device", run.ns);
    assert_timed(run.offload, "kernel", "device", run.ns);
    assert_true(number_at(run.split, "metrics.wake.median") < run.ns);
    assert_true(number_at(run.split, "metrics.to_start.median") < run.ns);
    assert_lacks(run.outcome.err, "host's clock");
    assert_contains(shown_as(run.outcome, "csv"), ",device,");
}

static void reversed_samples_are_counted_and_left_out(void **state) {
    (void)state;
    struct run run = run_with("VKBENCH_TIMESTAMPS_REVERSE=5", true);
    assert_int_equal(assert_timed(run.kernel, "execute", "device", run.ns), 12);
    assert_true(number_at(run.kernel, "metrics.execute.invalid_samples") == 3);
    // These keep one sample a round, which may be a reversed one each time.
    if (!json_at(run.split, "unmeasured.execute"))
        assert_timed(run.split, "execute", "device", run.ns);
    if (!json_at(run.offload, "unmeasured.kernel"))
        assert_timed(run.offload, "kernel", "device", run.ns);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_useless_clock_is_replaced_at_start_up),
        scratch_test(a_clock_that_fails_later_is_replaced_in_every_view),
        scratch_test(a_finding_says_whose_clock_it_rests_on),
        scratch_test(a_wrap_in_every_sample_costs_none),
        scratch_test(reversed_samples_are_counted_and_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
