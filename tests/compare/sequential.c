// The rule of `ab`, on constructed rounds and on seeded noise.
#include "compare/sequential.h"

#include "base/random.h"
#include "testing.h"

#include <math.h>

enum { PER_ROUND = 5, MOST_ROUNDS = 1000 };

static double times[2][MOST_ROUNDS * PER_ROUND];
static struct vb_paired_samples pairs = {{times[0], times[1]}};
static enum vb_outlook outlook;

// Adds rounds in which B takes `ratio` times as long. The machine slows meanwhile, which pairs see through.
static void add_rounds(size_t rounds, double ratio) {
    for (size_t i = 0; i < rounds * PER_ROUND; i++) {
        times[0][pairs.count] = 1000 * (double)(pairs.count + 1);
        times[1][pairs.count] = times[0][pairs.count] * ratio;
        pairs.count++;
    }
}

static struct vb_judgement judge(size_t cases, double threshold) {
    struct vb_judgement judgement = {0};
    assert_true(
        vb_judge_rounds(&judgement, &outlook, &pairs, (struct vb_paired_rule){cases, threshold, PER_ROUND}));
    assert_int_equal(judgement.regression, judgement.verdict == VB_SLOWER);
    return judgement;
}

static struct vb_judgement judge_steady(size_t rounds, double ratio, size_t cases) {
    pairs.count = 0;
    add_rounds(rounds, ratio);
    return judge(cases, 0.03);
}

// Follows every series of fair tosses, and adds up the chances of those that pass at some point.
static double chance_of_ever_passing(double alpha) {
    double chances[MOST_ROUNDS + 1] = {1}, passed = 0; // by the number of heads
    for (size_t rounds = 1; rounds <= MOST_ROUNDS; rounds++) {
        for (size_t heads = rounds; heads > 0; heads--)
            chances[heads] = (chances[heads] + chances[heads - 1]) / 2;
        chances[0] /= 2;
        for (long heads = vb_sequential_limit(rounds, alpha); heads >= 0; heads--) {
            passed += chances[heads];
            chances[heads] = 0;
        }
    }
    return passed;
}

static void looking_after_every_round_keeps_the_error_rate(void **state) {
    (void)state;
    const double levels[] = {0.025, 0.001, 0.001 / 400};
    for (size_t i = 0; i < VB_COUNT(levels); i++) {
        double chance = chance_of_ever_passing(levels[i]);
        assert_true(chance <= levels[i]);
        assert_true(chance > levels[i] / 2);
    }
}

static void a_change_needs_more_rounds_in_a_larger_suite(void **state) {
    (void)state;
    static const size_t table[][2] = {{1, 11}, {10, 15}, {100, 18}, {400, 20}};
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        size_t cases = table[i][0], rounds = table[i][1];
        struct vb_judgement early = judge_steady(rounds - 1, 2, cases);
        assert_int_equal(early.verdict, VB_INCONCLUSIVE);
        assert_int_equal(outlook, VB_LOOKS_CHANGED);
        assert_contains(early.reason, "it looks slower");
        assert_int_equal(judge_steady(rounds, 2, cases).verdict, VB_SLOWER);
        assert_int_equal(judge_steady(rounds, 0.5, cases).verdict, VB_FASTER);
        assert_int_equal(outlook, VB_DECIDED);
    }
}

static void the_same_needs_six_rounds_in_any_suite(void **state) {
    (void)state;
    struct vb_judgement early = judge_steady(5, 1, 1);
    assert_int_equal(early.verdict, VB_INCONCLUSIVE);
    assert_string_equal(early.reason, "it had 5 rounds, and a verdict needs at least 6");
    assert_int_equal(judge_steady(6, 1, 400).verdict, VB_SAME);
    assert_int_equal(outlook, VB_DECIDED);
}

static void the_threshold_is_mirrored(void **state) {
    (void)state;
    assert_int_equal(judge_steady(12, 1.0301, 1).verdict, VB_SLOWER);
    assert_int_equal(judge_steady(12, 1.0299, 1).verdict, VB_SAME);
    assert_int_equal(judge_steady(12, 1 / 1.0301, 1).verdict, VB_FASTER);
    assert_int_equal(judge_steady(12, 1 / 1.0299, 1).verdict, VB_SAME);
}

static void the_same_says_what_it_rules_out(void **state) {
    (void)state;
    static const struct {
        double low, middle, high, threshold;
        enum vb_verdict verdict;
        const char *reason;
    } table[] = {
        {0.98, 1, 1.02, 0.03, VB_SAME, ""},
        {0.98, 1, 1.08, 0.03, VB_SAME, "a change of over 9% is ruled out, but not one of 3%"},
        {0.98, 1, 1.095, 0.05, VB_SAME, "a change of over 10% is ruled out, but not one of 5%"},
        {0.98, 1, 1.095, 0.03, VB_INCONCLUSIVE, "after 12 rounds, the noise could still hide a change"},
        {0.91, 1, 1.02, 0.03, VB_INCONCLUSIVE, "after 12 rounds, the noise could still hide a change"},
        {0.98, 1, 1.04, 0.01, VB_INCONCLUSIVE, "after 12 rounds, the noise could still hide a change"},
        {0.98, 1.05, 1.08, 0.03, VB_INCONCLUSIVE, "after 12 rounds, the noise could still hide a change"},
    };
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        pairs.count = 0;
        add_rounds(4, table[i].high);
        add_rounds(4, table[i].low);
        add_rounds(4, table[i].middle);
        struct vb_judgement judgement = judge(1, table[i].threshold);
        assert_int_equal(judgement.verdict, table[i].verdict);
        assert_string_equal(judgement.reason, table[i].reason);
        assert_int_equal(outlook, table[i].reason[0] ? VB_UNDECIDED : VB_DECIDED);
        assert_near(judgement.low, table[i].low, 1e-12);
        assert_near(judgement.ratio, table[i].middle, 1e-12);
        assert_near(judgement.high, table[i].high, 1e-12);
    }
}

static void a_round_counts_once_however_many_pairs_it_has(void **state) {
    (void)state;
    struct vb_judgement judgement = judge_steady(60, 2, 1);
    assert_true(vb_judge_rounds(&judgement, &outlook, &pairs, (struct vb_paired_rule){1, 0.03, 100}));
    assert_int_equal(judgement.verdict, VB_INCONCLUSIVE);
    assert_contains(judgement.reason, "it had 3 rounds");
}

static double draw_uniform(uint64_t *random) {
    return ((double)(vb_random(random) >> 12) + 0.5) * 0x1p-52;
}

// Each side has a bias of up to 4 % for the round, a jitter of up to 5 %, and is held up in one sample of
// six.
static void add_noisy_round(uint64_t *random, double ratio) {
    for (size_t side = 0; side < 2; side++) {
        double ns = (side ? ratio : 1) * (0.96 + 0.08 * draw_uniform(random));
        for (size_t i = pairs.count; i < pairs.count + PER_ROUND; i++) {
            times[side][i] = ns * (0.95 + 0.1 * draw_uniform(random));
            if (!vb_random_below(random, 6))
                times[side][i] /= draw_uniform(random);
        }
    }
    pairs.count += PER_ROUND;
}

static enum vb_verdict sample_until_decided(uint64_t *random, double ratio, size_t cases) {
    struct vb_judgement judgement;
    pairs.count = 0;
    do {
        add_noisy_round(random, ratio);
        judgement = judge(cases, 0.03);
    } while (outlook != VB_DECIDED && pairs.count / PER_ROUND < (outlook == VB_LOOKS_CHANGED ? 120U : 48U));
    return judgement.verdict;
}

static void noise_raises_no_alarm_and_hides_no_slow_down(void **state) {
    (void)state;
    enum { SUITES = 100, CASES = 4 };
    uint64_t random = 77;
    size_t equal[VB_VERDICT_COUNT] = {0}, slowed[VB_VERDICT_COUNT] = {0};
    for (size_t suite = 0; suite < SUITES; suite++) {
        for (size_t i = 0; i < CASES; i++)
            equal[sample_until_decided(&random, 1, CASES)]++;
        slowed[sample_until_decided(&random, 1.1, CASES)]++;
    }
    assert_true(equal[VB_SLOWER] + equal[VB_FASTER] <= 1);
    assert_true(equal[VB_SAME] >= 95 * CASES);
    assert_true(slowed[VB_SLOWER] >= 95);
    assert_int_equal(slowed[VB_SAME], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_after_every_round_keeps_the_error_rate),
        cmocka_unit_test(a_change_needs_more_rounds_in_a_larger_suite),
        cmocka_unit_test(the_same_needs_six_rounds_in_any_suite),
        cmocka_unit_test(the_threshold_is_mirrored),
        cmocka_unit_test(the_same_says_what_it_rules_out),
        cmocka_unit_test(a_round_counts_once_however_many_pairs_it_has),
        cmocka_unit_test(noise_raises_no_alarm_and_hides_no_slow_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
