// When two times differ, when they are the same, and when the data say neither.
#include "findings/order.h"
#include "testing.h"

static void assert_change(struct vb_figure time, struct vb_figure base, const char *words) {
    assert_string_equal(vb_show_change(time, base).text, words);
}

static struct vb_figure figure(double median, double spread, size_t rounds) {
    return (struct vb_figure){.median = median, .spread = spread, .rounds = rounds};
}

static void noise_does_not_make_times_the_same(void **state) {
    (void)state;
    assert_change(figure(160e3, 1.12, 5), figure(563e3, 0.7, 5), "too noisy to tell");
    assert_change(figure(100, 0.3, 5), figure(100, 0, 5), "too noisy to tell");
}

static void the_gap_and_the_noise_must_fit_a_tenth(void **state) {
    (void)state;
    assert_change(figure(104, 0.02, 5), figure(100, 0.035, 5), "the same, within 10%");
    assert_change(figure(104, 0.02, 5), figure(100, 0.045, 5), "too noisy to tell");
    assert_change(figure(100, 0.045, 5), figure(104, 0.02, 5), "too noisy to tell");
    assert_change(figure(104, 0.01, 5), figure(100, 0.01, 5), "4% longer");
}

static void few_rounds_show_only_a_difference(void **state) {
    (void)state;
    assert_change(figure(100, 0, 1), figure(100, 0, 5), "too noisy to tell in so few rounds");
    assert_change(figure(100, 0, 5), figure(100, 0, 2), "too noisy to tell in so few rounds");
    assert_change(figure(100, 0, 3), figure(100, 0, 3), "the same, within 10%");
    assert_change(figure(300, 0, 1), figure(100, 0, 1), "3.0x as long");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_does_not_make_times_the_same),
        cmocka_unit_test(the_gap_and_the_noise_must_fit_a_tenth),
        cmocka_unit_test(few_rounds_show_only_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
