#include "constructed.h"

#include "base/common.h"

#define COUNT "resident_workgroups"
#define LAUNCH "resident_workgroups/launch"
#define SERIAL "resident_workgroups/serial"
#define SUM "reduction_scaling"
#define CACHE "reduction_scaling/cache"
#define CLOCK "reduction_scaling/clock"

static struct vb_details *last_details(void) {
    return &made.records[made.record_count - 1].details;
}

static void make_resident(int workgroup, int shared, double count) {
    make_case(0, "scaling/resident/workgroup=%d,shared=%d", workgroup, shared);
    make_time("execute", VB_MS, 0.01);
    make_metric("in_flight", "workgroup", count, 0);
    assert_true(vb_values_set_number(&last_details()->config, "launched", 8192));
}

static void make_point(const char *kernel, int n, int groups, double us, double spread) {
    make_case(4.0 * n, "scaling/%s/groups=%d,n=%d", kernel, groups, n);
    make_time("execute", us * VB_US, spread);
    assert_true(vb_values_set_number(&last_details()->config, "workgroup", 256));
}

// On 1, 4, 16, ... workgroups; the times end in 0.
static void make_sweep(const char *kernel, int n, double spread, const double *us) {
    for (int groups = 1; *us > 0; groups *= 4)
        make_point(kernel, n, groups, *us++, spread);
}

#define TIMES(...) ((const double[]){__VA_ARGS__, 0})

static void make_ticks(double summed, double longest, double elapsed) {
    make_metric("summed", "tick", summed, 0.01);
    make_metric("longest", "tick", longest, 0.01);
    if (elapsed > 0)
        make_metric("elapsed", "tick", elapsed, 0.01);
    assert_true(vb_values_set_number(&last_details()->observed, "clock", elapsed > 0 ? 2 : 1));
}

static void the_count_is_given_for_each_shape(void **state) {
    (void)state;
    make_resident(64, 0, 4224);
    make_resident(64, 16384, 1716);
    make_resident(256, 0, 1056);
    make_skip("scaling/resident/workgroup=1024,shared=0", "beyond the device's limits");
    assert_near(finding_value(COUNT), 4224, 0);
    assert_answer(COUNT, "Up to 4224 workgroups.");
    assert_contains(finding_text(COUNT), "Up to 4224 workgroups");
    assert_contains(finding_text(COUNT),
                    "4224 of 64, 1056 of 256. With shared memory: 1716 of 64 with 16 KiB.");
    assert_true(finding_cites(COUNT, "scaling/resident/workgroup=256,shared=0"));
    assert_null(finding(LAUNCH));
    assert_null(finding(SUM));
}

static void the_highest_round_is_the_count(void **state) {
    (void)state;
    make_resident(64, 0, 1);
    assert_contains(finding_text(COUNT), "one after another: no two");
    assert_null(strstr(finding_text(COUNT), "saw fewer"));
    assert_true(vb_metric_add_round(vb_record_find(made.records, "in_flight"), &(double){2}, 1));
    assert_near(finding_value(COUNT), 2, 0);
    assert_contains(finding_text(COUNT), "saw fewer");
}

static void a_count_of_all_that_were_launched_is_a_lower_bound(void **state) {
    (void)state;
    make_resident(256, 0, 8192);
    make_sweep("spread", 1000, 0.01, TIMES(100, 50, 50));
    assert_contains(finding_text(COUNT), "at least 8192 of 256");
    assert_contains(finding_text(LAUNCH), "in flight was not measured");
}

static void more_workgroups_stop_helping_and_then_hurt(void **state) {
    (void)state;
    make_resident(256, 0, 8);
    make_sweep("spread", 1000, 0.01, TIMES(800, 200, 101, 100, 150, 300));
    assert_near(finding_value(LAUNCH), 16, 0);
    assert_answer(LAUNCH, "16 workgroups are enough.");
    assert_contains(finding_text(LAUNCH), "on 64, 8.0x as fast");
    assert_contains(finding_text(LAUNCH), "stop helping at 16 (2x the 8 in flight)");
    assert_contains(finding_text(LAUNCH), "hurt at 256 (32x the 8 in flight), which take 50% longer");
    assert_contains(finding_text(LAUNCH), "1024 (128x the 8 in flight) take 3.0x as long");
    assert_true(finding_cites(LAUNCH, "scaling/resident/workgroup=256,shared=0"));
}

static void one_slow_count_among_fast_ones_is_not_where_they_hurt(void **state) {
    (void)state;
    make_sweep("spread", 1000, 0.01, TIMES(400, 100, 130, 101));
    assert_contains(finding_text(LAUNCH), "at 4. They do not hurt at 64");
    assert_no_value(COUNT, "scaling/resident/* was not in this run");
}

static void a_sweep_that_never_flattens_has_no_value(void **state) {
    (void)state;
    make_sweep("spread", 1000, 0.01, TIMES(1600, 400, 100));
    assert_no_value(LAUNCH, "More still help at 16, the most that ran");
    assert_answer(LAUNCH, "At least 16, the most that ran.");
}

static void noise_hides_a_gain(void **state) {
    (void)state;
    make_sweep("spread", 1000, 0.3, TIMES(130, 100, 140));
    assert_contains(finding_text(LAUNCH), "Whether more than 1 help is too noisy to tell");
    assert_too_noisy(LAUNCH);
    assert_near(finding_value(LAUNCH), 1, 0);
}

static void the_longest_sweep_is_used_and_jobs_are_not_mixed(void **state) {
    (void)state;
    make_sweep("spread", 1000, 0.01, TIMES(40, 10, 10));
    make_point("spread", 9000, 16, 5, 0.01);
    make_point("spread", 9000, 64, 1, 0.01);
    assert_near(finding_value(LAUNCH), 4, 0);
    assert_false(finding_cites(LAUNCH, "scaling/spread/groups=16,n=9000"));
    make_point("spread", 9000, 256, 1, 0.01);
    assert_near(finding_value(LAUNCH), 64, 0);
}

static void a_job_too_small_for_its_workgroups_counts_those_that_ran(void **state) {
    (void)state;
    make_point("spread", 10, 1, 5, 0.01);
    make_point("spread", 10, 64, 1, 0.01);
    assert_true(vb_values_set_number(&last_details()->observed, "workgroups", 1));
    assert_no_value(LAUNCH, "two different numbers of workgroups");
}

static void serialising_is_held_against_the_same_case_in_one_dispatch(void **state) {
    (void)state;
    make_point("serial", 1000, 16, 450, 0.01);
    assert_no_value(SERIAL, "scaling/spread/groups=16,n=1000 was not in this run");
    make_sweep("spread", 1000, 0.01, TIMES(400, 100, 50));
    make_point("serial", 9000, 16, 7000, 0.01);
    assert_near(finding_value(SERIAL), 9, 0);
    assert_contains(finding_text(SERIAL), "9.0x as long");
    make_point("spread", 9000, 16, 6000, 0.4);
    assert_contains(finding_text(SERIAL), "too noisy to tell");
    assert_too_noisy(SERIAL);
}

static void skips_give_their_reason(void **state) {
    (void)state;
    make_skip("scaling/resident/workgroup=64,shared=0", "first reason");
    make_point("spread", 1000, 1, 5, 0.01);
    make_skip("scaling/spread/groups=4,n=1000", "second reason");
    make_skip("scaling/serial/groups=4,n=1000", "third reason");
    make_skip("scaling/sum/groups=4,n=1000", "fourth reason");
    assert_no_value(COUNT, "first reason");
    assert_no_value(LAUNCH, "second reason");
    assert_no_value(SERIAL, "third reason");
    assert_no_value(SUM, "fourth reason");
    assert_no_value(CLOCK, "fourth reason");
}

static void a_sum_is_held_against_the_bandwidth_at_its_own_size(void **state) {
    (void)state;
    make_sweep("sum", 1 << 20, 0.01, TIMES(60, 15, 3, 3));
    assert_contains(finding_text(SUM), "No larger sum");
    assert_null(finding(CACHE));
    make_sweep("sum", 1 << 26, 0.01, TIMES(4000, 1000, 100, 100));
    make_case(1 << 28, "memory/read/bytes=268435456");
    make_time("execute", 90 * VB_US, 0.01);
    assert_near(finding_value(SUM), 40, 0);
    assert_answer(SUM, "Yes, 40.0x as fast on 16 workgroups.");
    assert_contains(finding_text(SUM), "256 MiB, more than most caches hold");
    assert_contains(finding_text(SUM), "2.68 TB/s, 90% of the 2.98 TB/s");
    assert_contains(finding_text(SUM), "bandwidth is the limit");
    assert_true(finding_cites(SUM, "memory/read/bytes=268435456"));

    assert_near(finding_value(CACHE), 20, 0);
    assert_contains(finding_text(CACHE), "memory/read/bytes=4194304 was not in this run");
    make_case(1 << 22, "memory/read/bytes=4194304");
    make_time("execute", 1.5 * VB_US, 0.01);
    assert_contains(finding_text(CACHE), "50% of the");
    assert_null(strstr(finding_text(CACHE), "the limit"));
}

static void a_sum_far_above_the_bandwidth_is_not_limited_by_it(void **state) {
    (void)state;
    make_sweep("sum", 1 << 20, 0.01, TIMES(60, 15, 4, 4));
    make_case(1 << 22, "memory/read/bytes=4194304");
    make_time("execute", 6 * VB_US, 0.01);
    assert_contains(finding_text(SUM), "150% of the");
    assert_null(strstr(finding_text(SUM), "the limit"));
}

static void a_sum_that_was_skipped_in_the_cache_says_so(void **state) {
    (void)state;
    make_sweep("sum", 1 << 26, 0.01, TIMES(4000, 1000, 100));
    assert_null(finding(CACHE));
    make_skip("scaling/sum/groups=1,n=1048576", "a reason");
    assert_no_value(CACHE, "a reason");
}

static void summed_time_rises_while_the_run_gets_shorter(void **state) {
    (void)state;
    make_point("sum", 1000, 1, 8, 0.01);
    make_ticks(8000, 8000, 8000);
    make_point("sum", 1000, 16, 2, 0.01);
    make_ticks(24000, 1900, 2000);
    assert_near(finding_value(CLOCK), 3, 0);
    assert_contains(finding_text(CLOCK),
                    "16 workgroups: summed 24.0 ktick, longest 1.90 ktick, elapsed 2.00 ktick");
    assert_contains(finding_text(CLOCK), "summed time is 3.0x as long, and the run is 75% shorter");
    assert_contains(finding_text(CLOCK), "12.0 on average");
}

static void a_subgroup_clock_takes_elapsed_time_from_timestamps(void **state) {
    (void)state;
    make_point("sum", 1000, 1, 8, 0.01);
    make_ticks(8000, 8000, 0);
    make_point("sum", 1000, 16, 2, 0.01);
    make_ticks(8080, 1900, 0);
    assert_contains(finding_text(CLOCK), "longest 1.90 ktick, elapsed 2.00 us");
    assert_contains(finding_text(CLOCK), "summed time is the same, within 10%");
    assert_answer(CLOCK, "Summed, they take the same time.");
    assert_null(strstr(finding_text(CLOCK), "on average"));
}

static void without_a_clock_the_rest_is_still_found(void **state) {
    (void)state;
    make_point("sum", 1000, 1, 8, 0.01);
    make_point("sum", 1000, 16, 2, 0.01);
    assert_no_value(CLOCK, "stood still or ran backwards");
    assert_true(vb_values_set_number(&made.records->details.observed, "clock", 0));
    assert_no_value(CLOCK, "the device lacks shaderDeviceClock");
    assert_near(finding_value(SUM), 4, 0);
}

static void zeros_in_a_file_give_no_value(void **state) {
    (void)state;
    make_resident(256, 0, 0);
    make_point("spread", 1000, 1, 0, 0);
    make_point("spread", 1000, 0, 5, 0);
    make_point("serial", 1000, 1, 5, 0);
    make_point("sum", 0, 1, 5, 0);
    const char *const ids[] = {COUNT, LAUNCH, SERIAL, SUM, CLOCK};
    for (size_t i = 0; i < VB_COUNT(ids); i++)
        assert_no_value(ids[i], "Not measured: ");
}

static void only_a_steady_sum_is_said_not_to_gain(void **state) {
    (void)state;
    make_sweep("sum", 1000, 0.01, TIMES(100, 99, 100));
    assert_answer(SUM, "No, it is as fast on 1 workgroup.");
    make_sweep("sum", 1 << 20, 0.3, TIMES(130, 100, 110));
    make_case(1 << 22, "memory/read/bytes=4194304");
    make_time("execute", 100 * VB_US, 0.01);
    assert_too_noisy(SUM);
    assert_contains(finding_text(SUM), "whether bandwidth is the limit is too noisy to tell");
}

static void noise_leaves_a_range_of_workgroups(void **state) {
    (void)state;
    make_sweep("spread", 1000, 0.1, TIMES(400, 115, 100, 300));
    assert_too_noisy(LAUNCH);
    assert_string_equal(finding(LAUNCH)->answer, "Too noisy to tell between 4 and 16.");
    // The range never reaches a count that is known to hurt.
    make_sweep("spread", 2000, 0.1, TIMES(400, 115, 100));
    make_point("spread", 2000, 64, 110, 1);
    make_point("spread", 2000, 256, 150, 0.1);
    assert_string_equal(finding(LAUNCH)->answer, "Too noisy to tell between 4 and 64.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_count_is_given_for_each_shape),
        made_test(the_highest_round_is_the_count),
        made_test(a_count_of_all_that_were_launched_is_a_lower_bound),
        made_test(more_workgroups_stop_helping_and_then_hurt),
        made_test(one_slow_count_among_fast_ones_is_not_where_they_hurt),
        made_test(a_sweep_that_never_flattens_has_no_value),
        made_test(noise_hides_a_gain),
        made_test(the_longest_sweep_is_used_and_jobs_are_not_mixed),
        made_test(a_job_too_small_for_its_workgroups_counts_those_that_ran),
        made_test(serialising_is_held_against_the_same_case_in_one_dispatch),
        made_test(skips_give_their_reason),
        made_test(a_sum_is_held_against_the_bandwidth_at_its_own_size),
        made_test(a_sum_far_above_the_bandwidth_is_not_limited_by_it),
        made_test(a_sum_that_was_skipped_in_the_cache_says_so),
        made_test(summed_time_rises_while_the_run_gets_shorter),
        made_test(a_subgroup_clock_takes_elapsed_time_from_timestamps),
        made_test(without_a_clock_the_rest_is_still_found),
        made_test(zeros_in_a_file_give_no_value),
        made_test(only_a_steady_sum_is_said_not_to_gain),
        made_test(noise_leaves_a_range_of_workgroups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
