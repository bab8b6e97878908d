// The expected values are worked out by hand, and agree with Python's statistics.quantiles (inclusive).
#include "testing.h"

#include "base/stats.h"
#include "result/result.h"

#define VALUES(...) (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)

static void quantiles_interpolate(void **state) {
    (void)state;
    // In order: 1 2 4 8 16 32. The quartiles stand at 1.25 and 3.75.
    static const double expected[] = {1, 2.5, 6, 14, 32};
    for (size_t i = 0; i < VB_COUNT(expected); i++)
        assert_near(vb_quantile(VALUES(16, 1, 32, 4, 2, 8), (double)i / 4), expected[i], 0);
}

static void medians_ignore_outliers(void **state) {
    (void)state;
    assert_near(vb_median(VALUES(7)), 7, 0);
    assert_near(vb_median(VALUES(9, 2)), 5.5, 0);
    assert_near(vb_median(VALUES(1e100, 3, 0, 5, 4)), 4, 0);
    assert_near(vb_median(VALUES(0.3, 0.1, 0.2)), 0.2, 0);
}

static void spread_is_the_interquartile_range_over_the_median(void **state) {
    (void)state;
    assert_near(vb_spread(VALUES(16, 1, 32, 4, 2, 8)), 11.5 / 6, 1e-15);
    // The quartiles are 99.75 and 103.25, and the median is 101.
    assert_near(vb_spread(VALUES(100, 104, 98, 101, 250, 99, 102, 100, 103, 97, 101, 105)), 3.5 / 101, 1e-15);
    assert_near(vb_spread(VALUES(5, 5, 5)), 0, 0);
    assert_near(vb_spread(VALUES(5)), 0, 0);
}

static void spread_is_finite_at_a_median_of_zero(void **state) {
    (void)state;
    assert_near(vb_spread(VALUES(0, 0, 0)), 0, 0);
    assert_near(vb_spread(VALUES(0, 0, 8)), 1, 0);
    assert_near(vb_spread(VALUES(1e-300, 1e-300, 1e100)), 1, 0);
}

static void rounding_keeps_five_digits(void **state) {
    (void)state;
    static const double rows[][2] = {
        {123456789, 123460000}, {0.000123454, 0.00012345}, {99999.6, 100000}, {12345, 12345}, {0, 0},
        {-2.718281, -2.7183}};
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_near(vb_round5(rows[i][0]), rows[i][1], 0);
}

static void rounding_agrees_with_printing(void **state) {
    (void)state;
    for (int exponent = -30; exponent <= 30; exponent++)
        for (int digits = 99900; digits < 1000100; digits += digits < 100100 || digits > 999900 ? 1 : 4999) {
            char text[32];
            snprintf(text, sizeof text, "%de%d", digits, exponent);
            double value = strtod(text, NULL);
            snprintf(text, sizeof text, "%.5g", value);
            assert_near(vb_round5(value), strtod(text, NULL), 0);
        }
}

static void a_figure_is_the_median_of_the_round_medians(void **state) {
    (void)state;
    struct vb_record record = {.status = VB_VERIFIED, .work = 6000, .primary = "execute"};
    struct vb_metric *metric = vb_record_metric(&record, "execute", "ns", VB_CLOCK_DEVICE);
    assert_int_equal(vb_record_figure(&record, NULL).rounds, 0);
    assert_near(vb_record_rate(&record), 0, 0);
    // The round medians are 10, 40 and 20. Pooled, the median would be 30.
    assert_true(vb_metric_add_round(metric, VALUES(900, 10, 9)));
    assert_true(vb_metric_add_round(metric, VALUES(50, 30, 800, 30)));
    assert_true(vb_metric_add_round(metric, VALUES(20)));
    struct vb_figure figure = vb_record_figure(&record, NULL);
    assert_int_equal(figure.rounds, 3);
    assert_near(figure.median, 20, 0);
    assert_near(figure.spread, (30.0 - 15) / 20, 0);
    assert_near(vb_record_rate(&record), 3e11, 0);
    assert_memory_equal(metric->samples, ((double[]){900, 10, 9, 50, 30, 800, 30, 20}), 8 * sizeof(double));
    assert_int_equal(vb_record_figure(&record, "absent").rounds, 0);
    vb_record_free(&record);
}

static void a_time_of_zero_gives_no_rate(void **state) {
    (void)state;
    struct vb_record record = {.status = VB_VERIFIED, .work = 1, .primary = "execute"};
    assert_true(vb_metric_add_round(vb_record_metric(&record, "execute", "ns", VB_CLOCK_HOST), VALUES(0)));
    assert_near(vb_record_rate(&record), 0, 0);
    vb_record_free(&record);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(medians_ignore_outliers),
        cmocka_unit_test(spread_is_the_interquartile_range_over_the_median),
        cmocka_unit_test(spread_is_finite_at_a_median_of_zero),
        cmocka_unit_test(rounding_keeps_five_digits),
        cmocka_unit_test(rounding_agrees_with_printing),
        cmocka_unit_test(a_figure_is_the_median_of_the_round_medians),
        cmocka_unit_test(a_time_of_zero_gives_no_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
