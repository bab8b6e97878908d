#include "base/random.h"
#include "sides.h"

#define assert_verdict(id, expected) assert_string_equal(vb_verdict_names[judged(id)->verdict], expected)

static void add_constant(struct vb_result *run, const char *id, double value, size_t count) {
    double rounds[200];
    for (size_t i = 0; i < count; i++)
        rounds[i] = value;
    add_rounds(run, id, rounds, count);
}

static void swap_sides(void) {
    struct vb_result first = old;
    old = new;
    new = first;
}

static void a_change_must_exceed_the_threshold(void **state) {
    (void)state;
    add_constant(&old, "a/at", 10000, ROUNDS);
    add_constant(&new, "a/at", 10300, ROUNDS);
    add_constant(&old, "a/over", 10000, ROUNDS);
    add_constant(&new, "a/over", 10301, ROUNDS);
    assert_verdict("a/at", "same");
    assert_verdict("a/over", "slower");
    assert_int_equal(vb_comparison_tally(&compared).regressions, 1);
    compare_sides(0.02);
    assert_int_equal(vb_comparison_tally(&compared).regressions, 2);
    swap_sides();
    assert_verdict("a/at", "same");
    assert_verdict("a/over", "faster");
    assert_int_equal(vb_comparison_tally(&compared).regressions, 0);
}

// The old rounds are 10001 to 10012. Ten new ones are 4% above them. One is below all twelve, and the last
// is at or below `losses` - 12 of them: it ties with one.
static void add_overlapping(const char *id, unsigned losses) {
    double before[ROUNDS], after[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        before[i] = 10001 + (double)i;
        after[i] = 10401 + (double)i;
    }
    after[0] = 10000;
    after[1] = 10013 - (double)(losses - 12);
    add_rounds(&old, id, before, ROUNDS);
    add_rounds(&new, id, after, ROUNDS);
}

static void the_limit_is_15_of_144_and_a_tie_counts_against(void **state) {
    (void)state;
    add_overlapping("a/15", 15);
    add_overlapping("a/16", 16);
    add_fillers(198);
    assert_verdict("a/15", "slower");
    assert_verdict("a/16", "same");
    // The 16th ratio from each end. At the top, 1 + 2 + 3 + 4 + 5 pairs have a wider gap than 406.
    assert_near(judged("a/15")->low, 10010.0 / 10009, 1e-12);
    assert_near(judged("a/15")->high, 10407.0 / 10001, 1e-12);
    assert_near(judged("a/15")->ratio, 10406.5 / 10006.5, 1e-12);
    assert_near(judged("a/16")->low, 1, 0);
    swap_sides();
    assert_verdict("a/15", "faster");
    assert_verdict("a/16", "same");
}

static void only_cases_with_a_ratio_share_the_alpha(void **state) {
    (void)state;
    add_overlapping("a/16", 16);
    add_fillers(199);
    assert_verdict("a/16", "same");
    struct vb_error error;
    vb_comparison_free(&compared);
    assert_ok(
        vb_compare_runs(&compared, &old, &new, &(struct vb_strings){(const char *[]){"a"}, 1}, 0.03, &error),
        error);
    assert_int_equal(compared.count, 1);
    assert_int_equal(compared.list[0].verdict, VB_SLOWER);
    for (size_t i = 1; i < new.record_count; i++)
        new.records[i].status = VB_SKIPPED;
    assert_verdict("a/16", "slower");
}

// Half of the rounds are low and half high, so the interquartile range is their distance.
static void add_spread(struct vb_result *run, const char *id, double median, double spread) {
    double rounds[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++)
        rounds[i] = median * (1 + (i % 2 ? spread : -spread) / 2);
    add_rounds(run, id, rounds, ROUNDS);
}

static void noise_is_inconclusive_unless_the_change_is_gross(void **state) {
    (void)state;
    static const struct {
        const char *id;
        double spread, ratio;
        const char *verdict, *mirror;
    } table[] = {{"a/1", 0.05, 2, "slower", "faster"},
                 {"a/2", 0.052, 2, "inconclusive", "inconclusive"},
                 {"a/3", 0.052, 1, "inconclusive", "inconclusive"},
                 {"a/4", 0.2, 5, "inconclusive", "inconclusive"},
                 {"a/5", 0.2, 5.1, "slower", "faster"},
                 {"a/6", 1.9, 6, "inconclusive", "inconclusive"}}; // half of its rounds are faster
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        add_quiet(&old, table[i].id, 10000);
        add_spread(&new, table[i].id, 10000 * table[i].ratio, table[i].spread);
    }
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        assert_verdict(table[i].id, table[i].verdict);
        assert_near(judged(table[i].id)->ratio, table[i].ratio, 1e-4);
    }
    assert_contains(judged("a/2")->reason, "vkbench ab");
    swap_sides();
    for (size_t i = 0; i < VB_COUNT(table); i++)
        assert_verdict(table[i].id, table[i].mirror);
}

static void too_few_rounds_are_inconclusive(void **state) {
    (void)state;
    add_constant(&old, "a/quick", 100, 3);
    add_constant(&new, "a/quick", 1000, 3);
    assert_verdict("a/quick", "slower"); // 1 ordering in 20, which is just enough for one case
    add_constant(&old, "a/once", 100, 1);
    add_constant(&new, "a/once", 1000, 60);
    assert_verdict("a/quick", "inconclusive");
    assert_contains(judged("a/quick")->reason, "too few rounds (3 and 3) to judge 2 cases");
    assert_near(judged("a/quick")->ratio, 10, 0);
    assert_near(judged("a/quick")->low, 0, 0);
    assert_verdict("a/once", "inconclusive"); // the test would pass, but one round has no spread
    add_constant(&old, "a/long", 100, 200);
    add_constant(&new, "a/long", 110, 150);
    assert_verdict("a/long", "slower");
}

// Pooled, 48 of the 60 new samples would be slower than every old one. But four rounds in twelve tie.
static void samples_are_not_pooled(void **state) {
    (void)state;
    for (int side = 0; side < 2; side++) {
        struct vb_metric *metric = add_rounds(side ? &new : &old, "a/b", NULL, 0)->metrics;
        for (size_t round = 0; round < ROUNDS; round++) {
            double high = side ? 104 : 100, middle = round < 8 ? high : 100;
            assert_true(vb_metric_add_round(metric, (double[]){high, middle, high, middle, middle}, 5));
        }
    }
    assert_verdict("a/b", "same");
    assert_near(judged("a/b")->ratio, 1.04, 1e-12);
}

static void another_measurement_is_incomparable(void **state) {
    (void)state;
    static const char *const reasons[] = {"revision went from 1 to 2", "was execute, and is now total",
                                          "1000 OP to 2000 OP",        "not a time",
                                          "now skipped: no f16",       "was failed, now verified"};
    for (size_t i = 0; i < VB_COUNT(reasons); i++)
        add_pair(reasons[i], 2);
    new.records[0].revision = 2;
    VB_COPY(new.records[1].primary, "total");
    VB_COPY(new.records[1].metrics->name, "total");
    new.records[2].work = 2000;
    VB_COPY(new.records[3].metrics->unit, "%");
    new.records[4].status = VB_SKIPPED;
    VB_COPY(new.records[4].reason, "no f16");
    old.records[5].status = VB_FAILED;
    for (size_t i = 0; i < VB_COUNT(reasons); i++) {
        assert_verdict(reasons[i], "incomparable");
        assert_contains(judged(reasons[i])->reason, reasons[i]);
        assert_near(judged(reasons[i])->ratio, 0, 0);
    }
    assert_int_equal(vb_comparison_tally(&compared).regressions, 0);
}

static void a_case_that_broke_is_a_regression(void **state) {
    (void)state;
    add_pair("a/b", 1);
    new.records[0].revision = 2;
    for (enum vb_status was = 0; was < VB_STATUS_COUNT; was++)
        for (enum vb_status now = 0; now < VB_STATUS_COUNT; now++) {
            old.records[0].status = was;
            new.records[0].status = now;
            assert_int_equal(judged("a/b")->regression, (was == VB_VERIFIED || was == VB_UNCHECKED) &&
                                                            (now == VB_WRONG || now == VB_FAILED));
        }
}

static void the_worst_come_first_and_families_have_means(void **state) {
    (void)state;
    add_pair("a/faster", 0.5);
    add_pair("ab/same", 1);
    add_pair("a/slower", 2);
    add_pair("a/slowest", 8);
    add_pair("c/wrong", 1);
    new.records[4].status = VB_WRONG;
    compare_sides(VB_DEFAULT_THRESHOLD);
    static const char *const order[] = {"c/wrong", "a/slowest", "a/slower", "ab/same", "a/faster"};
    for (size_t i = 0; i < VB_COUNT(order); i++)
        assert_string_equal(compared.list[i].id, order[i]);
    size_t count;
    struct vb_tally *families = vb_comparison_families(&compared, &count);
    assert_int_equal(count, 3);
    assert_string_equal(families[0].family, "a");
    assert_near(families[0].mean, 2, 1e-4);
    assert_near(families[1].mean, 1, 1e-9);
    assert_int_equal(families[2].ratios, 0);
    assert_int_equal(families[2].broken, 1);
    free(families);
}

static double noise(uint64_t *seed, double width) {
    return 1 + width * ((double)vb_random_below(seed, 2001) / 1000 - 1);
}

// A run is off by up to 0.5%, a round by 0.8% more, and a sample by 1% more. One sample in 30 is interrupted.
// The first of these makes the rank test alone raise alarms.
static void add_like_a_gpu(struct vb_result *run, const char *id, double time, uint64_t *seed) {
    struct vb_metric *metric = add_rounds(run, id, NULL, 0)->metrics;
    time *= noise(seed, 0.005);
    for (size_t round = 0; round < ROUNDS; round++) {
        double level = time * noise(seed, 0.008), samples[5];
        for (size_t i = 0; i < VB_COUNT(samples); i++)
            samples[i] = level * noise(seed, 0.01) * (vb_random_below(seed, 30) ? 1 : 1.5);
        assert_true(vb_metric_add_round(metric, samples, VB_COUNT(samples)));
    }
}

static void every_planted_5_percent_is_caught_and_nothing_else(void **state) {
    (void)state;
    for (uint64_t instance = 0, seed = 1; instance < 20; instance++) {
        sides_clear();
        for (size_t i = 0; i < 375; i++) {
            bool planted = i % 15 == 0;
            char id[32];
            VB_FORMAT(id, "%s/%zu", planted ? "planted" : "unchanged", i);
            double time = 1500 * pow(1.03, (double)i);
            add_like_a_gpu(&old, id, time, &seed);
            add_like_a_gpu(&new, id, planted ? 1.05 * time : time, &seed);
        }
        compare_sides(VB_DEFAULT_THRESHOLD);
        assert_int_equal(compared.count, 375);
        for (size_t i = 0; i < compared.count; i++)
            assert_int_equal(compared.list[i].verdict, compared.list[i].id[0] == 'p' ? VB_SLOWER : VB_SAME);
    }
}

// Noisy cases, of which a third each moved by 1 / `move`, by 1 and by `move`.
static void add_noisy(size_t count, double move) {
    for (size_t i = 0; i < count; i++) {
        double before[ROUNDS], after[ROUNDS];
        for (size_t round = 0; round < ROUNDS; round++) {
            before[round] = 1000 + 50 * (double)round;
            after[round] = before[round] * pow(move, (double)(i % 3) - 1);
        }
        add_rounds(&old, scratch_format("noisy/k/n=%zu", i), before, ROUNDS);
        add_rounds(&new, scratch_format("noisy/k/n=%zu", i), after, ROUNDS);
    }
}

static void a_change_must_stand_out_from_a_noisy_run(void **state) {
    (void)state;
    // The scatter is 1.1 ^ 4.448 = 1.528.
    static const struct {
        size_t noisy, quiet;
        double move, ratio;
        enum vb_verdict verdict;
    } rows[] = {
        {21, 0, 1.1, 1.5, VB_INCONCLUSIVE}, {21, 0, 1.1, 1 / 1.5, VB_INCONCLUSIVE},
        {21, 0, 1.1, 1.56, VB_SLOWER},      {21, 0, 1.1, 1, VB_SAME},
        {21, 0, 1, 1.05, VB_SLOWER},        {18, 0, 1.1, 1.05, VB_SLOWER},
        {21, 20, 1.1, 1.05, VB_SLOWER},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        sides_clear();
        add_noisy(rows[i].noisy, rows[i].move);
        add_fillers(rows[i].quiet);
        add_pair("a/b/n=1", rows[i].ratio);
        assert_int_equal(judged("a/b/n=1")->verdict, rows[i].verdict);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sides_test(a_change_must_stand_out_from_a_noisy_run),
        sides_test(a_change_must_exceed_the_threshold),
        sides_test(the_limit_is_15_of_144_and_a_tie_counts_against),
        sides_test(only_cases_with_a_ratio_share_the_alpha),
        sides_test(noise_is_inconclusive_unless_the_change_is_gross),
        sides_test(too_few_rounds_are_inconclusive),
        sides_test(samples_are_not_pooled),
        sides_test(another_measurement_is_incomparable),
        sides_test(a_case_that_broke_is_a_regression),
        sides_test(the_worst_come_first_and_families_have_means),
        sides_test(every_planted_5_percent_is_caught_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
