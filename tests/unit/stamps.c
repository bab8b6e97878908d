#include "testing.h"

#include "harness/stamps.h"

#define WRAP36 UINT64_C(68719476736)
#define REFUSED (-1.0)

static double elapsed(uint32_t bits, double period, uint64_t start, uint64_t end, double host_ns) {
    double ns;
    return vb_stamps_elapsed((struct vb_stamp_format){bits, period}, start, end, host_ns, &ns) ? ns : REFUSED;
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

static void large_stamps_lose_no_ticks(void **state) {
    (void)state;
    // Doubles of this size are 256 apart.
    assert_near(elapsed(64, 1, UINT64_C(1798207183000000001), UINT64_C(1798207183000000004), 1e6), 3, 0);
}

static void zero_and_equal_stamps_are_refused(void **state) {
    (void)state;
    assert_near(elapsed(64, 1, 0, 0, 1e6), REFUSED, 0);
    assert_near(elapsed(64, 1, 0, 500, 1e6), REFUSED, 0);
    assert_near(elapsed(36, 1, WRAP36 - 5, 0, 1e6), REFUSED, 0);
    assert_near(elapsed(64, 1, 500, 500, 1e6), REFUSED, 0);
    assert_near(elapsed(0, 1, 100, 500, 1e6), REFUSED, 0);
}

static void reversed_stamps_are_refused(void **state) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_scaled_by_the_period),
        cmocka_unit_test(a_wrap_is_crossed),
        cmocka_unit_test(invalid_bits_are_ignored),
        cmocka_unit_test(large_stamps_lose_no_ticks),
        cmocka_unit_test(zero_and_equal_stamps_are_refused),
        cmocka_unit_test(reversed_stamps_are_refused),
        cmocka_unit_test(the_host_time_bounds_a_sample),
        cmocka_unit_test(an_impossible_period_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
