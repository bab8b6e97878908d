#include "constructed.h"

#include "base/text.h"

#include <inttypes.h>

static void make_chase(uint64_t bytes, unsigned steps, double latency, double spread) {
    make_case(steps, "memory/latency/bytes=%" PRIu64 ",steps=%u", bytes, steps);
    make_time("execute", steps * latency, spread);
}

// From 8 KiB, doubling, until a latency of 0. They are added largest first, since order must not matter.
static void make_sweep(const double *latencies, double spread) {
    size_t count = 0;
    while (latencies[count] > 0)
        count++;
    while (count--)
        make_chase(8 * VB_KIB << count, count < 5 ? 4000 : 1000, latencies[count], spread);
}

#define SWEEP(spread, ...) make_sweep((const double[]){__VA_ARGS__, 0}, spread)

static void two_caches_are_found_across_their_slopes(void **state) {
    (void)state;
    SWEEP(0.01, 16, 16, 16, 17, 18, 70, 140, 141, 142, 142, 142, 143, 205, 280, 320, 350, 360);
    assert_near(finding_value("cache_levels"), 2, 0);
    assert_answer("cache_levels", "About 128 KiB and 16 MiB.");
    assert_string_equal(finding_text("cache_levels"),
                        "A dependent load shows 2 levels of cache: it takes 16.0 ns (+-0.5%) up to 128 KiB, "
                        "142 ns (+-0.5%) up to 16 MiB, and 320 ns (+-0.5%) from 64 MiB.");
    assert_true(finding_cites("cache_levels", "memory/latency/bytes=8192,steps=4000"));
    assert_true(finding_cites("cache_levels", "memory/latency/bytes=536870912,steps=1000"));
}

static void a_sweep_that_ends_early_may_end_in_a_cache(void **state) {
    (void)state;
    SWEEP(0.01, 20, 20, 100);
    make_skip("memory/latency/bytes=536870912,steps=1000", "not enough memory");
    assert_near(finding_value("cache_levels"), 1, 0);
    assert_contains(finding_text("cache_levels"), "was 32 KiB, so the last level may be a cache too");
}

static void a_fluke_or_a_small_rise_is_no_level(void **state) {
    (void)state;
    SWEEP(0.01, 100, 100, 300, 101, 100, 135, 140);
    assert_no_value("cache_levels", "No cache level stands out");
    assert_answer("cache_levels", "No level shows, up to 512 KiB.");
}

static void a_rise_within_the_noise_is_no_level(void **state) {
    (void)state;
    SWEEP(0.5, 100, 100, 200, 200);
    assert_no_value("cache_levels", "100 ns (+-25%) at 8 KiB, and 200 ns (+-25%) at 64 KiB");
    assert_too_noisy("cache_levels");
}

static void noise_does_not_stretch_a_level(void **state) {
    (void)state;
    SWEEP(0.5, 10, 10, 20, 20, 400, 400);
    assert_near(finding_value("cache_levels"), 1, 0);
    assert_contains(
        finding_text("cache_levels"),
        "10.0 ns (+-25%) up to 16 KiB, and 400 ns (+-25%) from 128 KiB. Whether a further rise is a level is "
        "too noisy to tell.");
}

static void the_longest_chase_stands_for_its_size(void **state) {
    (void)state;
    make_chase(8192, 1, 3000, 0.01);
    make_chase(8192, 1000, 20, 0.01);
    make_chase(8192, 10, 300, 0.01);
    assert_no_value("cache_levels", "takes 20.0 ns (+-0.5%) at 8 KiB. One working set cannot show");
}

static void absent_skipped_and_damaged_cases_give_no_value(void **state) {
    (void)state;
    assert_null(finding("cache_levels"));
    make_skip("memory/latency/bytes=8192,steps=8", "no reason at all");
    assert_no_value("cache_levels", "was skipped: no reason at all");
    make_chase(0, 1000, 20, 0.01);
    make_chase(8192, 0, 20, 0.01);
    assert_no_value("cache_levels", "no case of memory/latency has a working set and a time");
}

static void noise_that_could_hide_a_level_does_not_rule_one_out(void **state) {
    (void)state;
    SWEEP(0.4, 100, 100, 110, 110);
    assert_too_noisy("cache_levels");
}

static void many_levels_still_fit_a_line(void **state) {
    (void)state;
    SWEEP(0.01, 1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64);
    assert_answer("cache_levels", "6 levels, the largest about 16 MiB.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(two_caches_are_found_across_their_slopes),
        made_test(a_sweep_that_ends_early_may_end_in_a_cache),
        made_test(a_fluke_or_a_small_rise_is_no_level),
        made_test(a_rise_within_the_noise_is_no_level),
        made_test(noise_does_not_stretch_a_level),
        made_test(the_longest_chase_stands_for_its_size),
        made_test(absent_skipped_and_damaged_cases_give_no_value),
        made_test(noise_that_could_hide_a_level_does_not_rule_one_out),
        made_test(many_levels_still_fit_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
