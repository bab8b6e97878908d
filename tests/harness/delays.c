// A delay that is planted in one stage shows in that stage's metric, and in no other.
#include "under_layer.h"

#define DELAY_MS 200
#define DELAY (DELAY_MS * VB_MS)

// A busy machine only ever adds time, and a delay that leaks does so in every run. So a metric is clear once
// it has been short in any run, and a second run is seldom needed.
enum { ATTEMPTS = 5, MAX_METRICS = 8 };

static json_t *run_delayed(const char *id, const char *stage) {
    const char *delay = scratch_format("VKBENCH_DELAY_%s=%d", stage, DELAY_MS);
    struct launch launch = {.args = WORDS("--filter", id, "--once", "--out", "-"), .env = UNDER_LAYER(delay)};
    json_t *result = outcome_json(program_run(launch));
    // A machine that is very busy at start-up can make a good clock look slow.
    for (int again = 0; again < ATTEMPTS && json_at(result, "device.timestamps.distrusted"); again++)
        result = outcome_json(program_run(launch));
    json_t *record = json_at(result, "cases.0");
    assert_string_equal(text_at(record, "status"), "verified");
    return record;
}

static double time_of(json_t *record, const char *metric) {
    // A device that starts before the submit call returns was never queued.
    if (!strcmp(metric, "queued") && json_at(record, "unmeasured.queued")) {
        assert_null(json_at(record, "metrics.queued"));
        return 0;
    }
    return number_at(record, scratch_format("metrics.%s.median", metric));
}

static void assert_shows_only_in(const char *id, const char *stage, const char *const *delayed,
                                 const char *const *others) {
    double least[MAX_METRICS] = {0};
    const char *leak = "";
    for (int attempt = 0; attempt < ATTEMPTS && leak; attempt++) {
        json_t *record = run_delayed(id, stage);
        for (const char *const *metric = delayed; *metric; metric++)
            if (time_of(record, *metric) < DELAY)
                fail_msg("%s: a delay in %s is missing from %s", id, stage, *metric);
        leak = NULL;
        for (size_t i = 0; others[i]; i++) {
            least[i] = fmin(attempt ? least[i] : INFINITY, time_of(record, others[i]));
            leak = least[i] < DELAY / 4 ? leak : others[i];
        }
    }
    if (leak)
        fail_msg("%s: a delay in %s shows in %s", id, stage, leak);
}

static void a_kernel_case_keeps_its_costs_apart(void **state) {
    (void)state;
    assert_shows_only_in(SMALL_CASE, "PIPELINE", WORDS("pipeline"),
                         WORDS("submit", "execute", "record", "round_trip"));
    assert_shows_only_in(SMALL_CASE, "SUBMIT", WORDS("submit", "round_trip"),
                         WORDS("pipeline", "execute", "record"));
    assert_shows_only_in(SMALL_CASE, "EXECUTE", WORDS("execute", "round_trip"),
                         WORDS("pipeline", "submit", "record"));
}

static void a_launch_keeps_its_parts_apart(void **state) {
    (void)state;
    const char *id = "dispatch/split/queue=idle,by=block";
    assert_shows_only_in(id, "PIPELINE", WORDS(NULL), WORDS("launch"));
    assert_shows_only_in(id, "RECORD", WORDS("record", "launch"),
                         WORDS("submit", "queued", "execute", "wake", "to_start"));
    assert_shows_only_in(id, "SUBMIT", WORDS("submit", "to_start", "launch"),
                         WORDS("record", "queued", "execute", "wake"));
    assert_shows_only_in(id, "EXECUTE", WORDS("execute", "launch"),
                         WORDS("record", "submit", "queued", "wake", "to_start"));
    assert_shows_only_in(id, "WAKE", WORDS("wake", "launch"),
                         WORDS("record", "submit", "queued", "execute", "to_start"));
}

// The kernel ahead is delayed as well as the one that is timed. Some of that may pass before the submit.
static void slow_work_ahead_is_time_in_the_queue(void **state) {
    (void)state;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        json_t *record = run_delayed("dispatch/split/queue=busy,by=block", "EXECUTE");
        if (time_of(record, "queued") > 0.75 * DELAY && time_of(record, "execute") < 1.25 * DELAY &&
            time_of(record, "submit") + time_of(record, "wake") < 0.25 * DELAY)
            return;
    }
    fail_msg("%s", "the delay of the kernel ahead is not in `queued` alone");
}

static void a_blocked_thread_spends_no_cpu_time(void **state) {
    (void)state;
    assert_shows_only_in("dispatch/wait/by=block", "EXECUTE", WORDS("round_trip"), WORDS("cpu", "submit"));
    assert_shows_only_in("dispatch/wait/by=timeline", "EXECUTE", WORDS("round_trip"), WORDS("cpu", "submit"));
}

static void polling_lasts_until_the_kernel_has_run(void **state) {
    (void)state;
    for (const char *const *by = WORDS("poll", "counter", "memory"); *by; by++)
        assert_shows_only_in(scratch_format("dispatch/wait/by=%s", *by), "EXECUTE", WORDS("round_trip"),
                             WORDS("submit"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_kernel_case_keeps_its_costs_apart),
        scratch_test(a_launch_keeps_its_parts_apart),
        scratch_test(slow_work_ahead_is_time_in_the_queue),
        scratch_test(a_blocked_thread_spends_no_cpu_time),
        scratch_test(polling_lasts_until_the_kernel_has_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
