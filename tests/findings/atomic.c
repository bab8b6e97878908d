#include "constructed.h"

static void make_race(double n, double ns, double lost, double kept, double spread) {
    make_case(n, "atomic/race/op=plain,n=%.0f", n);
    make_time("execute", ns, spread);
    make_metric("lost", "%", lost, 0);
    make_metric("kept", "increments", kept, spread);
}

static void make_atomic(double n, double ns) {
    make_case(n, "atomic/race/op=atomic,n=%.0f", n);
    make_time("execute", ns, 0.01);
}

static void the_share_lost_is_of_the_largest_race(void **state) {
    (void)state;
    make_race(100, 1000, 50, 50, 0);
    make_race(8000, 1000, 87.5, 1000, 0.1);
    assert_near(finding_value("lost_updates"), 87.5, 0);
    assert_answer("lost_updates", "87.5% of the increments.");
    assert_contains(finding_text("lost_updates"),
                    "87.5% of the increments are lost: the count ends at 1000 (+-50).");
    assert_true(finding_cites("lost_updates", "atomic/race/op=plain,n=8000"));
    assert_no_value("lost_updates/price", "atomic/race/op=atomic,n=8000 was not in this run");
    assert_null(finding("lost_updates/latency"));
}

static void nearly_all_does_not_read_as_all(void **state) {
    (void)state;
    make_race(4000000, 1000, 99.99995, 2, 0);
    assert_contains(finding_text("lost_updates"), " 99.99995");
}

static void a_race_that_loses_none_is_still_a_race(void **state) {
    (void)state;
    make_race(1, 1000, 0, 1, 0);
    assert_near(finding_value("lost_updates"), 0, 0);
    assert_contains(finding_text("lost_updates"), "still a data race");
}

static void the_price_is_at_a_size_that_both_ran(void **state) {
    (void)state;
    make_race(100, 1000, 50, 50, 0.01);
    make_race(8000, 9000, 87.5, 1000, 0.01);
    make_atomic(100, 5000);
    make_skip("atomic/race/op=atomic,n=8000", "too slow");
    assert_near(finding_value("lost_updates/price"), 400, 1e-9);
    assert_contains(finding_text("lost_updates/price"), "5.0x as long");
}

static void the_atomic_may_be_faster_or_too_noisy(void **state) {
    (void)state;
    make_race(100, 1000, 50, 50, 0.01);
    make_atomic(100, 600);
    assert_near(finding_value("lost_updates/price"), -40, 1e-9);
    assert_contains(finding_text("lost_updates/price"), "40% shorter");
    assert_answer("lost_updates/price", "The kernel takes 40% less time.");
    make_race(200, 1000, 50, 100, 0.3);
    make_atomic(200, 1200);
    assert_contains(finding_text("lost_updates/price"), "too noisy to tell");
    assert_too_noisy("lost_updates/price");
}

static void the_latency_is_for_one_step(void **state) {
    (void)state;
    make_case(4000, "atomic/latency/steps=4000");
    make_time("execute", 1.2e6, 0.04);
    assert_near(finding_value("lost_updates/latency"), 300, 1e-9);
    assert_contains(finding_text("lost_updates/latency"), "300 ns (+-2%)");
    assert_answer("lost_updates/latency", "300 ns with no contention.");
}

static void what_is_skipped_missing_or_impossible_has_no_value(void **state) {
    (void)state;
    make_skip("atomic/latency/steps=4000", "too slow");
    make_skip("atomic/race/op=plain,n=9000", "too slow");
    assert_no_value("lost_updates/latency", "too slow");
    assert_no_value("lost_updates", "too slow");
    make_case(100, "atomic/race/op=plain,n=100");
    make_time("execute", 1000, 0);
    assert_no_value("lost_updates", "has no lost");
    make_race(200, 1000, 50, 300, 0);
    assert_no_value("lost_updates", "impossible count");
}

static void a_time_with_more_noise_than_figure_is_no_answer(void **state) {
    (void)state;
    make_case(1000, "atomic/latency/steps=1000");
    make_time("execute", 17e3, 1.2);
    assert_too_noisy("lost_updates/latency");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_share_lost_is_of_the_largest_race),
        made_test(nearly_all_does_not_read_as_all),
        made_test(a_race_that_loses_none_is_still_a_race),
        made_test(the_price_is_at_a_size_that_both_ran),
        made_test(the_atomic_may_be_faster_or_too_noisy),
        made_test(the_latency_is_for_one_step),
        made_test(what_is_skipped_missing_or_impossible_has_no_value),
        made_test(a_time_with_more_noise_than_figure_is_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
