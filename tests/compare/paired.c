// The rule of the ranking and of `tune`, on constructed pairs. Of 60 fair tosses, 16 heads or fewer have a
// chance of 0.000197, and 17 or fewer of 0.000533; 23 or fewer have 0.0462, and 24 or fewer 0.0775.
#include "compare/paired.h"

#include "testing.h"

static const struct vb_paired_rule among_200 = {.cases = 200, .threshold = 0.03, .per_round = 5};

static double times[2][5000];

// B takes `ratio` times as long in the first `count` pairs, and `rest` times in the others. The machine slows
// 60-fold meanwhile, which no test on pooled samples would see through.
static struct vb_paired_samples construct(size_t count, double ratio, double rest) {
    struct vb_paired_samples pairs = {{times[0], times[1]}, 60};
    for (size_t i = 0; i < pairs.count; i++) {
        pairs.ns[0][i] = 1000 * (double)(i + 1);
        pairs.ns[1][i] = pairs.ns[0][i] * (i < count ? ratio : rest);
    }
    return pairs;
}

static struct vb_judgement judge(struct vb_paired_samples pairs, struct vb_paired_rule rule) {
    struct vb_judgement judgement = {.id = "a/b"};
    assert_true(vb_judge_pairs(&judgement, &pairs, rule, false));
    assert_string_equal(judgement.id, "a/b");
    assert_int_equal(judgement.regression, judgement.verdict == VB_SLOWER);
    return judgement;
}

static void the_limit_is_44_of_60_among_200_cases(void **state) {
    (void)state;
    assert_int_equal(judge(construct(44, 1.1, 0.5), among_200).verdict, VB_SLOWER);
    assert_int_equal(judge(construct(43, 9.0, 0.99), among_200).verdict, VB_SAME);
    assert_int_equal(judge(construct(44, 0.9, 2.0), among_200).verdict, VB_FASTER);
    assert_int_equal(judge(construct(43, 0.1, 1.01), among_200).verdict, VB_SAME);
}

static void the_limit_is_37_of_60_for_one_case(void **state) {
    (void)state;
    struct vb_paired_rule alone = {1, 0.03, 5};
    assert_int_equal(judge(construct(37, 1.1, 0.9), alone).verdict, VB_SLOWER);
    assert_int_equal(judge(construct(36, 1.1, 0.9), alone).verdict, VB_SAME);
}

static void a_tie_is_no_loss(void **state) {
    (void)state;
    assert_int_equal(judge(construct(43, 2, 1), among_200).verdict, VB_SAME);
    assert_int_equal(judge(construct(43, 0.5, 1), among_200).verdict, VB_SAME);
    assert_int_equal(judge(construct(60, 1, 1), (struct vb_paired_rule){1, 0, 5}).verdict, VB_SAME);
}

static void the_threshold_is_mirrored(void **state) {
    (void)state;
    assert_int_equal(judge(construct(60, 1.0301, 0), among_200).verdict, VB_SLOWER);
    assert_int_equal(judge(construct(60, 1.0299, 0), among_200).verdict, VB_SAME);
    assert_int_equal(judge(construct(60, 1 / 1.0301, 0), among_200).verdict, VB_FASTER);
    assert_int_equal(judge(construct(60, 1 / 1.0299, 0), among_200).verdict, VB_SAME);
    assert_int_equal(judge(construct(60, 1.4, 0), (struct vb_paired_rule){200, 0.5, 5}).verdict, VB_SAME);
}

static void a_wide_interval_is_pointed_out(void **state) {
    (void)state;
    assert_contains(judge(construct(30, 1.3, 0.99), among_200).reason, "could hide");
    assert_contains(judge(construct(30, 1.01, 0.7), among_200).reason, "could hide");
    assert_string_equal(judge(construct(30, 1.2, 0.9), among_200).reason, "");
    assert_string_equal(judge(construct(60, 2, 0), among_200).reason, "");
}

static void the_figures_are_order_statistics(void **state) {
    (void)state;
    // The ratios are 60, 59, ... 1.
    struct vb_paired_samples pairs = {{times[0], times[1]}, 60};
    for (size_t i = 0; i < pairs.count; i++) {
        pairs.ns[0][i] = 10;
        pairs.ns[1][i] = 10 * (double)(60 - i);
    }
    struct vb_judgement judgement = judge(pairs, among_200);
    assert_near(judgement.ratio, 30.5, 0);
    assert_near(judgement.low, 17, 0);
    assert_near(judgement.high, 44, 0);
    assert_near(judgement.old_ns, 10, 0);
    assert_near(judgement.new_ns, 305, 0);
    // B's round medians are 30, 80, ... 580, whose quartiles are 167.5 and 442.5.
    assert_true(judgement.has_spread);
    assert_near(judgement.spread, 275.0 / 305, 1e-12);
}

// Of 5000 fair tosses, 2441 heads or fewer have a chance of 0.0490, and 2442 or fewer of 0.0519.
static void every_pair_counts_however_many(void **state) {
    (void)state;
    struct vb_paired_samples pairs = {{times[0], times[1]}, 5000};
    for (size_t i = 0; i < pairs.count; i++) {
        pairs.ns[0][i] = 10;
        pairs.ns[1][i] = 10 * (double)(5000 - i);
    }
    struct vb_judgement judgement = judge(pairs, (struct vb_paired_rule){1, 0.03, 1000, 5000});
    assert_int_equal(judgement.verdict, VB_SLOWER);
    assert_near(judgement.ratio, 2500.5, 0);
    assert_near(judgement.low, 2442, 0);
    assert_near(judgement.high, 2559, 0);
    assert_near(judgement.spread, 20000.0 / 25005, 1e-12);
    assert_near(pairs.ns[1][0], 50000, 0); // judging leaves the pairs as they were
}

// B loses two rounds of three, as equal sides often do. That is 40 pairs of 60, but only 10 of the 15 that
// count.
static void more_samples_do_not_turn_a_lucky_round_into_a_verdict(void **state) {
    (void)state;
    struct vb_paired_rule rule = {1, 0.03, .per_round = 20, .tested_per_round = VB_TESTED_PER_ROUND};
    struct vb_judgement judgement = judge(construct(40, 1.1, 0.9), rule);
    assert_int_equal(judgement.verdict, VB_SAME);
    assert_near(judgement.ratio, 1.1, 1e-12);
    assert_near(judgement.low, 0.9, 1e-12);
    assert_int_equal(judge(construct(60, 1.1, 0), rule).verdict, VB_SLOWER);
    rule.per_round = 60;
    rule.cases = 2;
    assert_contains(judge(construct(60, 1.1, 0), rule).reason,
                    "it takes 5 of each round, so give more --rounds");
}

static void too_few_pairs_decide_nothing(void **state) {
    (void)state;
    // 2^-12 is just under 0.05 / 200.
    struct vb_paired_samples pairs = construct(60, 2, 0);
    pairs.count = 12;
    assert_int_equal(judge(pairs, among_200).verdict, VB_SLOWER);
    pairs.count = 11;
    struct vb_judgement judgement = judge(pairs, among_200);
    assert_int_equal(judgement.verdict, VB_INCONCLUSIVE);
    assert_near(judgement.ratio, 2, 0);
    assert_near(judgement.high, 0, 0);
    assert_contains(judgement.reason, "11 pairs are too few");
    pairs.count = 0;
    assert_near(judge(pairs, among_200).ratio, 0, 0);
}

static void only_a_flag_that_comes_again_is_reported(void **state) {
    (void)state;
    const struct {
        double first, again;
        enum vb_verdict verdict;
        const char *reason;
    } table[] = {
        {2, 1.5, VB_SLOWER, ""},
        {0.5, 0.75, VB_FASTER, ""},
        {2, 1, VB_SAME, "looked slower at first, with a ratio of 2,"},
        {0.5, 1, VB_SAME, "looked faster at first"},
        {0.5, 2, VB_INCONCLUSIVE, "looked faster at first"},
    };
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        struct vb_judgement judgement = judge(construct(60, table[i].first, 0), among_200);
        struct vb_paired_samples repeat = construct(60, table[i].again, 0);
        assert_true(vb_is_flagged(&judgement));
        vb_judge_pairs(&judgement, &repeat, among_200, true);
        assert_int_equal(judgement.verdict, table[i].verdict);
        assert_int_equal(judgement.regression, table[i].verdict == VB_SLOWER);
        assert_near(judgement.ratio, table[i].again, 0);
        assert_contains(judgement.reason, table[i].reason);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limit_is_44_of_60_among_200_cases),
        cmocka_unit_test(the_limit_is_37_of_60_for_one_case),
        cmocka_unit_test(a_tie_is_no_loss),
        cmocka_unit_test(the_threshold_is_mirrored),
        cmocka_unit_test(a_wide_interval_is_pointed_out),
        cmocka_unit_test(the_figures_are_order_statistics),
        cmocka_unit_test(every_pair_counts_however_many),
        cmocka_unit_test(more_samples_do_not_turn_a_lucky_round_into_a_verdict),
        cmocka_unit_test(too_few_pairs_decide_nothing),
        cmocka_unit_test(only_a_flag_that_comes_again_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
