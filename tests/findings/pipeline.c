#include "constructed.h"

#include "base/common.h"

// In ms; a `disk` of 0 was not measured.
struct ways {
    double cold, cold_create, disk, file, threads;
};

static void observe(const char *name, int value) {
    assert_true(vb_values_set_number(&made.records[made.record_count - 1].details.observed, name, value));
}

static void make_shader(const char *shader, struct ways ways, double spread) {
    make_case(0, "pipeline/caches/shader=%s", shader);
    make_time("cold", ways.cold * VB_MS, spread);
    make_time("cold_create", ways.cold_create * VB_MS, spread);
    if (ways.disk > 0)
        make_time("disk", ways.disk * VB_MS, spread);
    make_time("file", ways.file * VB_MS, spread);
    make_time("memory", 0.1 * VB_MS, spread);
    make_time("changed", ways.cold * VB_MS, spread);
    make_time("threads", ways.threads * VB_MS, spread);
    observe("thread_count", 4);
}

static void the_largest_shader_gives_the_answer(void **state) {
    (void)state;
    make_shader("tiny", (struct ways){20, 19, 0.5, 0.75, 80}, 0.02);
    make_shader("medium", (struct ways){200, 199, 3, 2, 240}, 0.02);
    make_skip("pipeline/caches/shader=large", "no room");
    assert_near(finding_value("pipeline_cache"), 2 * VB_MS, 0);
    assert_contains(finding_text("pipeline_cache"), "A medium shader took 200 ms");
    assert_answer("pipeline_cache", "Yes, it takes 2.00 ms in place of 200 ms.");
    assert_contains(finding_text("pipeline_cache"), "a pipeline cache file saves 198 ms and leaves 2.00 ms");
    assert_null(strstr(finding_text("pipeline_cache"), "inside the first dispatch"));
    assert_true(finding_cites("pipeline_cache", "pipeline/caches/shader=medium"));
    assert_near(finding_value("pipeline_cache/tiny"), 0.5 * VB_MS, 0);
    assert_contains(finding_text("pipeline_cache/tiny"), "against 80.0 ms in turn: the same, within 10%");
    assert_contains(finding_text("pipeline_cache/medium"),
                    "took 240 ms, against 800 ms in turn: 70% shorter");
    assert_contains(finding_text("pipeline_cache/medium"), "changed constant, 200 ms (the same, within 10%)");
    assert_no_value("pipeline_cache/large", "no room");
}

static void a_driver_that_compiles_late_does_not_look_fast(void **state) {
    (void)state;
    make_shader("large", (struct ways){300, 30, 40, 300, 1200}, 0.02);
    assert_near(finding_value("pipeline_cache"), 40 * VB_MS, 0);
    assert_contains(finding_text("pipeline_cache"), "only 30.0 ms of that was pipeline creation");
    assert_contains(finding_text("pipeline_cache"), "disk cache saves 260 ms");
    assert_contains(finding_text("pipeline_cache"), "cache file leaves 300 ms");
    assert_null(finding("pipeline_cache/tiny"));
}

static void a_saving_within_the_noise_is_undecided(void **state) {
    (void)state;
    make_shader("tiny", (struct ways){20, 19, 0, 17, 80}, 0.2);
    assert_true(vb_values_set_text(&made.records->details.unmeasured, "disk", "it keeps none"));
    assert_near(finding_value("pipeline_cache"), 17 * VB_MS, 0);
    assert_contains(finding_text("pipeline_cache"), "whether that is a saving is too noisy to tell");
    assert_too_noisy("pipeline_cache");
    assert_contains(finding_text("pipeline_cache/tiny"), "disk cache, not measured (it keeps none)");
}

static void cold_is_called_confirmed_only_on_evidence(void **state) {
    (void)state;
    make_shader("tiny", (struct ways){20, 19, 1, 1, 80}, 0.02);
    observe("cold_misses", 4); // of five rounds
    assert_contains(finding_text("pipeline_cache"), "Cold is not confirmed");
    assert_contains(finding_text("pipeline_cache/tiny"), "Cold is not confirmed");
    observe("disk_bytes", 9000);
    assert_contains(finding_text("pipeline_cache"), "random constant, and the driver wrote to a disk cache");
    observe("cold_misses", 5);
    observe("disk_bytes", 0);
    assert_contains(finding_text("pipeline_cache"), "random constant, and the driver reported a miss.");
    observe("cold_hits", 2);
    assert_contains(finding_text("pipeline_cache"),
                    "Cold is in doubt: the driver reported a cache hit in 2 of 5");
}

static void skips_and_gaps_give_no_value(void **state) {
    (void)state;
    make_skip("pipeline/caches/shader=tiny", "no process");
    assert_no_value("pipeline_cache", "was skipped: no process");
    make_case(0, "pipeline/caches/shader=medium");
    make_time("cold", VB_MS, 0);
    assert_no_value("pipeline_cache", "shader=medium has no cold_create");
    assert_no_value("pipeline_cache/medium", "has no file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_largest_shader_gives_the_answer),
        made_test(a_driver_that_compiles_late_does_not_look_fast),
        made_test(a_saving_within_the_noise_is_undecided),
        made_test(cold_is_called_confirmed_only_on_evidence),
        made_test(skips_and_gaps_give_no_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
