#include "testing.h"

#include "harness/timestamps.h"

#define WRAP36 UINT64_C(68719476736)
#define REFUSED (-1.0)

static double elapsed(uint32_t bits, double period, uint64_t start, uint64_t end, double host_ns) {
    double ns = vb_timestamps_elapsed((struct vb_timestamp_format){bits, period}, start, end, host_ns);
    return ns == 0 ? REFUSED : ns;
}

static void ticks_are_scaled_by_the_period(void **state) {
    (void)state;
    assert_near(elapsed(64, 1, 1000, 1750, 1e6), 750, 0);
    assert_near(elapsed(36, 52.083, 1000, 1120, 1e6), 6249.96, 1e-9);
}

static void a_wrap_is_crossed(void **state) {
    (void)state;
    assert_near(elapsed(36, 80, WRAP36 - 100, 25, 1e6), 10000, 0);
    assert_near(elapsed(48, 10, UINT64_C(0xffffffffffff), 1, 1e6), 20, 0);
    assert_near(elapsed(64, 1, UINT64_MAX - 9, 5, 1e6), 15, 0);
}

static void invalid_bits_are_ignored(void **state) {
    (void)state;
    assert_near(elapsed(36, 1, 7 * WRAP36 + 100, 3 * WRAP36 + 160, 1e6), 60, 0);
}

static void large_timestamps_lose_no_ticks(void **state) {
    (void)state;
    // Doubles of this size are 256 apart.
    assert_near(elapsed(64, 1, UINT64_C(1798207183000000001), UINT64_C(1798207183000000004), 1e6), 3, 0);
}

static void zero_and_equal_timestamps_are_refused(void **state) {
    (void)state;
    assert_near(elapsed(64, 1, 0, 0, 1e6), REFUSED, 0);
    assert_near(elapsed(64, 1, 0, 500, 1e6), REFUSED, 0);
    assert_near(elapsed(36, 1, WRAP36 - 5, 0, 1e6), REFUSED, 0);
    assert_near(elapsed(64, 1, 500, 500, 1e6), REFUSED, 0);
    assert_near(elapsed(0, 1, 100, 500, 1e6), REFUSED, 0);
}

static void reversed_timestamps_are_refused(void **state) {
    (void)state;
    assert_near(elapsed(36, 1, 501, 500, 5e9), REFUSED, 0);
    assert_near(elapsed(64, 1, 501, 500, 5e9), REFUSED, 0);
}

static void the_host_time_bounds_a_sample(void **state) {
    (void)state;
    assert_near(elapsed(64, 1, 1, 1006, 1000), 1005, 0);
    assert_near(elapsed(64, 1, 1, 1021, 1000), REFUSED, 0);
}

static void an_impossible_period_is_refused(void **state) {
    (void)state;
    static const double periods[] = {NAN, INFINITY, 0, -1};
    for (size_t i = 0; i < VB_COUNT(periods); i++)
        assert_near(elapsed(64, periods[i], 100, 200, 1e6), REFUSED, 0);
}

static const struct vb_timestamp_format tens = {36, 10};

static void a_sync_keeps_a_claim_from_within_the_call(void **state) {
    (void)state;
    struct vb_sync sync = vb_timestamps_sync(tens, (struct vb_sync){7, 1100, 250}, 1000, 3000);
    assert_int_equal(sync.timestamp, 7);
    assert_near(sync.host, 1100, 0);
    assert_near(sync.deviation, 250, 0);
    assert_near(vb_timestamps_sync(tens, (struct vb_sync){7, 1100, 1}, 1000, 3000).deviation, 10, 0);
}

static void a_sync_without_our_time_domain_falls_back_on_the_call(void **state) {
    (void)state;
    static const double hosts[] = {0, 999, 3001};
    for (size_t i = 0; i < VB_COUNT(hosts); i++) {
        struct vb_sync sync = vb_timestamps_sync(tens, (struct vb_sync){7, hosts[i], 250}, 1000, 3000);
        assert_near(sync.host, 2000, 0);
        assert_near(sync.deviation, 1010, 0);
    }
    assert_near(vb_timestamps_sync(tens, (struct vb_sync){7, 0, 5000}, 1000, 3000).deviation, 5000, 0);
}

// In microseconds from the first sync: the call is 10 to 15, the kernel 25 to 28, the wake 60, the last sync
// 100.
static struct vb_launch_marks launch_from(uint64_t timestamp) {
    return (struct vb_launch_marks){.before = {timestamp, 5e9, 500},
                                    .after = {timestamp + 10000, 5e9 + 100e3, 2000},
                                    .called = 5e9 + 10e3,
                                    .returned = 5e9 + 15e3,
                                    .start = timestamp + 2500,
                                    .end = timestamp + 2800,
                                    .woke = 5e9 + 60e3};
}

static void assert_gaps(struct vb_split split, double to_start, double queued, double wake) {
    assert_near(split.to_start.missing ? REFUSED : split.to_start.ns, to_start, 1e-3);
    assert_near(split.queued.missing ? REFUSED : split.queued.ns, queued, 1e-3);
    assert_near(split.wake.missing ? REFUSED : split.wake.ns, wake, 1e-3);
}

static void a_launch_is_split_wherever_the_counter_stands(void **state) {
    (void)state;
    // The wrap falls before the start, within the kernel, and after it.
    static const uint64_t timestamps[] = {1000, WRAP36 - 100, WRAP36 - 2600, WRAP36 - 9000};
    for (size_t i = 0; i < VB_COUNT(timestamps); i++) {
        struct vb_launch_marks marks = launch_from(timestamps[i]);
        marks.start %= WRAP36;
        marks.end %= WRAP36;
        assert_gaps(vb_timestamps_split(tens, &marks), 15e3, 10e3, 32e3);
        assert_near(vb_timestamps_split(tens, &marks).deviation, 2000, 0);
    }
    struct vb_launch_marks marks = launch_from(UINT64_MAX - 2600);
    assert_gaps(vb_timestamps_split((struct vb_timestamp_format){64, 10}, &marks), 15e3, 10e3, 32e3);
}

static void drift_is_spread_over_the_launch(void **state) {
    (void)state;
    struct vb_launch_marks marks = launch_from(1000);
    marks.after.host += 1000; // the kernel is now 25.25 to 28.28
    assert_gaps(vb_timestamps_split(tens, &marks), 15250, 10250, 31720);
}

static void a_gap_under_the_deviation_is_unresolved(void **state) {
    (void)state;
    struct vb_launch_marks marks = launch_from(1000);
    marks.before.deviation = 9999;
    assert_gaps(vb_timestamps_split(tens, &marks), 15e3, 10e3, 32e3);
    marks.before.deviation = 10001;
    assert_gaps(vb_timestamps_split(tens, &marks), 15e3, REFUSED, 32e3);
    assert_contains(vb_timestamps_split(tens, &marks).queued.missing, "uncertainty");
    marks = launch_from(1000);
    marks.woke = 5e9 + 27e3; // before the end, but by less than the deviation
    assert_gaps(vb_timestamps_split(tens, &marks), 15e3, 10e3, REFUSED);
}

static void a_start_within_the_submit_call_was_never_queued(void **state) {
    (void)state;
    struct vb_launch_marks marks = launch_from(1000);
    marks.returned = 5e9 + 40e3;
    assert_gaps(vb_timestamps_split(tens, &marks), 15e3, REFUSED, 32e3);
    assert_contains(vb_timestamps_split(tens, &marks).queued.missing, "before the submit call returned");
}

static void impossible_marks_give_no_gaps(void **state) {
    (void)state;
    struct vb_launch_marks marks[8];
    for (size_t i = 0; i < VB_COUNT(marks); i++)
        marks[i] = launch_from(i ? 1000 : WRAP36 - 2500); // the first starts at 0
    marks[1].start = 1700;                                // 3 us before the call
    marks[2].start = 900;                                 // left from an earlier launch
    marks[3].end = 7300;                                  // 3 us after the wake
    marks[4].end = 3400;                                  // reversed
    marks[5].after.timestamp = 1000;                      // a clock that stands still
    marks[6].after.timestamp = 11400;                     // 4 us fast, where 3.5 is allowed
    marks[7].after.timestamp = 10600;
    for (size_t i = 0; i < VB_COUNT(marks); i++)
        assert_gaps(vb_timestamps_split(tens, &marks[i]), REFUSED, REFUSED, REFUSED);
    marks[0] = launch_from(1000);
    assert_gaps(vb_timestamps_split((struct vb_timestamp_format){36, NAN}, marks), REFUSED, REFUSED, REFUSED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_scaled_by_the_period),
        cmocka_unit_test(a_wrap_is_crossed),
        cmocka_unit_test(invalid_bits_are_ignored),
        cmocka_unit_test(large_timestamps_lose_no_ticks),
        cmocka_unit_test(zero_and_equal_timestamps_are_refused),
        cmocka_unit_test(reversed_timestamps_are_refused),
        cmocka_unit_test(the_host_time_bounds_a_sample),
        cmocka_unit_test(an_impossible_period_is_refused),
        cmocka_unit_test(a_sync_keeps_a_claim_from_within_the_call),
        cmocka_unit_test(a_sync_without_our_time_domain_falls_back_on_the_call),
        cmocka_unit_test(a_launch_is_split_wherever_the_counter_stands),
        cmocka_unit_test(drift_is_spread_over_the_launch),
        cmocka_unit_test(a_gap_under_the_deviation_is_unresolved),
        cmocka_unit_test(a_start_within_the_submit_call_was_never_queued),
        cmocka_unit_test(impossible_marks_give_no_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
