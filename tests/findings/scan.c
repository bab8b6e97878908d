#include "constructed.h"

static void make_scan(const char *kernel, const char *axes, double n, double ns, double spread) {
    make_case(8 * n, "scan/%s/type=u32,n=%.0f%s", kernel, n, axes);
    make_time("execute", ns, spread);
}

static void make_both(double n, double passes_ns, double single_ns, double spread) {
    make_scan("passes", "", n, passes_ns, spread);
    make_scan("lookback", "", n, single_ns, spread);
}

static void the_answer_is_of_the_largest_array_that_both_scanned(void **state) {
    (void)state;
    make_both(0x1p20, 9000, 8000, 0.01);
    make_both(0x1p28, 800e3, 500e3, 0.01);
    make_scan("lookback", "", 0x1p29, 1000e3, 0.01);
    make_case(0x1p31, "memory/copy/bytes=1073741824");
    make_time("execute", 480e3, 0.01);
    assert_answer("scan", "Look-back: 1.60x as fast on 1 GiB.");
    assert_near(finding_value("scan"), 1.6, 1e-9);
    assert_contains(finding_text("scan"), "96% of a copy's rate, and the passes reach 60%.");
    assert_true(finding_cites("scan", "scan/passes/type=u32,n=268435456"));
    assert_true(finding_cites("scan", "memory/copy/bytes=1073741824"));
    assert_null(strstr(finding_text("scan"), "But on"));
    assert_null(strstr(finding_text("scan"), "cache"));
}

static void a_size_at_which_the_other_scan_wins_is_named(void **state) {
    (void)state;
    make_both(0x1p16, 4000, 2000, 0.01);
    make_both(0x1p20, 8000, 10000, 0.01);
    assert_answer("scan", "Passes: 1.25x as fast on 4 MiB.");
    assert_contains(finding_text("scan"), "But on 256 KiB of u32, the single pass takes 2.00 us");
    assert_contains(finding_text("scan"), "may fit in a cache");
    assert_null(strstr(finding_text("scan"), "copy"));
}

static void close_or_noisy_times_choose_neither(void **state) {
    (void)state;
    make_both(0x1p16, 4000, 4040, 0.01);
    assert_answer("scan", "Either: they are as fast on 256 KiB.");
    make_both(0x1p20, 8000, 10000, 0.3);
    assert_too_noisy("scan");
}

static void forced_stalls_have_a_finding_of_their_own(void **state) {
    (void)state;
    make_both(0x1p20, 15000, 10000, 0.01);
    assert_no_value("scan/stall", "progress=stalled was not in this run");
    make_scan("lookback", ",progress=stalled", 0x1p20, 18000, 0.01);
    assert_answer("scan", "Look-back: 1.50x as fast on 4 MiB.");
    assert_near(finding_value("scan/stall"), 80, 1e-9);
    assert_answer("scan/stall", "The kernel takes 80% longer.");
}

static void one_scan_alone_gives_the_reason(void **state) {
    (void)state;
    assert_null(finding("scan"));
    make_scan("passes", "", 0x1p16, 4000, 0.01);
    assert_no_value("scan", "scan/lookback/type=*,n=* was not in this run");
    make_scan("lookback", "", 0x1p20, 4000, 0.01);
    assert_no_value("scan", "scan/passes/type=u32,n=1048576 was not in this run");
    make_skip("scan/passes/type=u32,n=1048576", "too slow");
    assert_no_value("scan", "too slow");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_answer_is_of_the_largest_array_that_both_scanned),
        made_test(a_size_at_which_the_other_scan_wins_is_named),
        made_test(close_or_noisy_times_choose_neither),
        made_test(forced_stalls_have_a_finding_of_their_own),
        made_test(one_scan_alone_gives_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
