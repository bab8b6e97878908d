#include "compare/runs.h"

#include "base/stats.h"
#include "compare/exact.h"
#include "compare/gate.h"
#include "compare/outputs.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A change of this many times stands even in a noisy or drifting case.
#define GROSS_CHANGE 5.0

// Scatter is three standard deviations, estimated from the median absolute deviation of at least this many
// cases.
#define SCATTER_WIDTH (3 * 1.4826)
enum { SCATTER_CASES = 20 };

// What the tests of all cases share.
struct rank_test {
    double alpha, threshold;
    double scatter; // see find_scatter
    size_t cases, m, n;
    long limit; // for m and n rounds, which seldom change within a run
};

// Samples have five digits, so figures that differ by less than this differ only by binary rounding.
static bool exceeds(double value, double limit) {
    return value > limit * (1 + 1e-12);
}

static const struct vb_metric *primary_of(const struct vb_record *record) {
    return vb_record_find(record, record->primary);
}

static double time_of(const struct vb_record *record, struct vb_figure figure) {
    return figure.rounds && !strcmp(primary_of(record)->unit, "ns") ? figure.median : 0;
}

// Leaves the reason empty if the two measured the same thing.
static void explain_mismatch(struct vb_judgement *judgement, const struct vb_record *old,
                             const struct vb_record *new) {
    if (old->status == VB_SKIPPED && new->status == VB_SKIPPED) {
        VB_COPY(judgement->reason, "skipped in both");
    } else if (!vb_record_measured(old) || !vb_record_measured(new)) {
        const char *reason = (vb_record_measured(new) ? old : new)->reason;
        VB_FORMAT(judgement->reason, "was %s, now %s%s%s", vb_status_names[old->status],
                  vb_status_names[new->status], reason[0] ? ": " : "", reason);
    } else if (old->revision != new->revision) {
        VB_FORMAT(judgement->reason, "its revision went from %u to %u, so it is another benchmark",
                  old->revision, new->revision);
    } else if (strcmp(old->primary, new->primary)) {
        VB_FORMAT(judgement->reason, "its primary metric was %s, and is now %s", old->primary, new->primary);
    } else if (vb_record_figure(old, NULL).by_host != vb_record_figure(new, NULL).by_host) {
        VB_COPY(judgement->reason, "only one side was timed by the host's clock, which includes the submit");
    } else if (old->work > 0 && new->work > 0 &&
               (fabs(old->work - new->work) > 1e-4 * old->work || strcmp(old->work_unit, new->work_unit))) {
        VB_FORMAT(judgement->reason, "its work went from %g %s to %g %s", old->work, old->work_unit,
                  new->work, new->work_unit);
    } else if (!isnormal(judgement->new_ns) || !isnormal(judgement->old_ns) ||
               fabs(log10(judgement->new_ns) - log10(judgement->old_ns)) > 200) {
        VB_COPY(judgement->reason, "a side's figure is too small to divide by, or is not a time");
    }
}

// Fills in all but the verdict of the test, which has to wait until the cases have been counted.
static void pair_up(struct vb_judgement *judgement, const struct vb_record *old,
                    const struct vb_record *new) {
    struct vb_figure before = vb_record_figure(old, NULL), after = vb_record_figure(new, NULL);
    judgement->verdict = VB_INCOMPARABLE;
    judgement->absence = vb_absence_of(old, new);
    judgement->regression = vb_record_measured(old) && vb_record_broken(new);
    judgement->old_ns = time_of(old, before);
    judgement->new_ns = time_of(new, after);
    explain_mismatch(judgement, old, new);
    if (judgement->reason[0])
        return;
    judgement->ratio = judgement->new_ns / judgement->old_ns;
    judgement->has_spread = before.rounds > 1 && after.rounds > 1;
    judgement->spread = VB_MAX(before.spread, after.spread);
    judgement->drifting = before.drifting || after.drifting;
}

// Takes evenly spaced round medians, as many as the test allows. Returns their number, or 0 if memory ran
// out.
static size_t take_rounds(const struct vb_record *record, double *taken) {
    const struct vb_metric *metric = primary_of(record);
    double *medians = malloc(metric->round_count * sizeof *medians);
    size_t count =
        medians && vb_metric_round_medians(metric, medians) ? VB_MIN(metric->round_count, VB_RANK_MOST) : 0;
    for (size_t i = 0; i < count; i++)
        taken[i] = medians[i * metric->round_count / count];
    free(medians);
    return count;
}

// The interval leaves out the `limit` lowest and highest ratios of a new round to an old one. So it lies
// above 1 exactly when new <= old in at most `limit` pairs, and a tie counts against a change in either
// direction.
static void find_interval(struct vb_judgement *judgement, const double *old, const double *new,
                          const struct rank_test *test) {
    double ratios[VB_RANK_MOST * VB_RANK_MOST];
    size_t pairs = 0;
    for (size_t i = 0; i < test->m; i++)
        for (size_t j = 0; j < test->n; j++)
            ratios[pairs++] = new[j] == old[i] ? 1 : new[j] / fabs(old[i]); // It is infinite over zero.
    vb_median(ratios, pairs);                                               // sorts them
    judgement->low = ratios[test->limit];
    judgement->high = ratios[pairs - 1 - (size_t)test->limit];
}

static void decide(struct vb_judgement *judgement, const struct rank_test *test) {
    bool slower = judgement->ratio > 1, noisy = exceeds(judgement->spread, VB_NOISY_SPREAD);
    bool passes = slower ? exceeds(judgement->low, 1) : exceeds(1, judgement->high);
    double change = slower ? judgement->ratio : 1 / judgement->ratio;
    bool gross = passes && exceeds(change, GROSS_CHANGE);
    if (noisy && !gross) {
        judgement->verdict = VB_INCONCLUSIVE;
        VB_FORMAT(judgement->reason, "a spread is over %g%%; on a noisy machine, use vkbench ab",
                  100 * VB_NOISY_SPREAD);
    } else if (judgement->drifting && !gross) {
        judgement->verdict = VB_INCONCLUSIVE;
        VB_COPY(judgement->reason, "a side drifted during its run; use vkbench ab");
    } else if (passes && exceeds(change, 1 + test->threshold) && !exceeds(change, test->scatter)) {
        judgement->verdict = VB_INCONCLUSIVE;
        VB_FORMAT(judgement->reason,
                  "most cases are noisy, and they moved by up to %.3g times; use vkbench ab", test->scatter);
    } else if (passes && exceeds(change, 1 + test->threshold)) {
        judgement->verdict = slower ? VB_SLOWER : VB_FASTER;
        judgement->regression = slower;
    } else {
        judgement->verdict = VB_SAME;
    }
}

static bool judge(struct vb_judgement *judgement, const struct vb_record *old, const struct vb_record *new,
                  struct rank_test *test) {
    double before[VB_RANK_MOST], after[VB_RANK_MOST];
    size_t m = take_rounds(old, before), n = take_rounds(new, after);
    if (!m || !n)
        return false;
    if (m != test->m || n != test->n)
        test->limit = vb_rank_limit(m, n, test->alpha);
    test->m = m;
    test->n = n;
    if (test->limit < 0 || !judgement->has_spread) {
        judgement->verdict = VB_INCONCLUSIVE;
        VB_FORMAT(
            judgement->reason,
            "too few rounds (%zu and %zu) to judge %zu case%s; give more --rounds, and no --quick or --once",
            primary_of(old)->round_count, primary_of(new)->round_count, test->cases,
            test->cases > 1 ? "s" : "");
        return true;
    }
    find_interval(judgement, before, after, test);
    decide(judgement, test);
    bool bounded = isnormal(judgement->low) && isnormal(judgement->high);
    judgement->low = bounded ? VB_MIN(judgement->low, judgement->ratio) : 0;
    judgement->high = bounded ? VB_MAX(judgement->high, judgement->ratio) : 0;
    return true;
}

// Where most cases are noisy, the machine was, and a case with a low spread was only lucky. How far the noisy
// cases' ratios scatter is then how far any case can move by chance. Elsewhere this is 1.
static bool find_scatter(const struct vb_comparison *comparison, struct rank_test *test) {
    double *logs = malloc((comparison->count + 1) * sizeof *logs);
    if (!logs)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->list[i].ratio > 0 &&
            (comparison->list[i].drifting || exceeds(comparison->list[i].spread, VB_NOISY_SPREAD)))
            logs[count++] = log(comparison->list[i].ratio);
    test->scatter = 1;
    if (count >= SCATTER_CASES && 2 * count > test->cases) {
        double centre = vb_median(logs, count);
        for (size_t i = 0; i < count; i++)
            logs[i] = fabs(logs[i] - centre);
        test->scatter = exp(VB_MIN(SCATTER_WIDTH * vb_median(logs, count), 200));
    }
    free(logs);
    return true;
}

// The results hold the same cases in the same order.
static bool judge_all(struct vb_comparison *comparison, const struct vb_result *old,
                      const struct vb_result *new) {
    if (!vb_comparison_add_all(comparison, new))
        return false;
    for (size_t i = 0; i < comparison->count; i++)
        pair_up(&comparison->list[i], &old->records[i], &new->records[i]);
    // Only a case with a ratio can raise a false alarm, so only those share the chance of one.
    struct rank_test test = {.threshold = comparison->threshold,
                             .cases = vb_comparison_tally(comparison).ratios};
    test.alpha = VB_ALPHA / (double)VB_MAX(test.cases, 1);
    if (!find_scatter(comparison, &test))
        return false;
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->list[i].ratio > 0 &&
            !judge(&comparison->list[i], &old->records[i], &new->records[i], &test))
            return false;
    for (size_t i = 0; i < comparison->count; i++)
        vb_judge_outputs(&comparison->list[i], &old->records[i], &new->records[i]);
    vb_comparison_sort(comparison);
    return true;
}

// Gives `old` and `new` new arrays of records, which hold the wanted cases that both have, in the same order.
// Those records borrow what they point to. The comparison lists the cases that have no match. Returns false
// if memory ran out. Free the arrays even then.
static bool match_cases(struct vb_comparison *comparison, struct vb_result *old, struct vb_result *new,
                        const struct vb_strings *filters) {
    const struct vb_result all_old = *old, all_new = *new;
    json_t *unmatched = json_object(), *index;
    old->records = calloc(all_new.record_count + 1, sizeof *old->records);
    new->records = calloc(all_new.record_count + 1, sizeof *new->records);
    old->record_count = new->record_count = 0;
    size_t broken = 0; // of the cases that only the new run has
    bool ok = unmatched && old->records && new->records;
    for (size_t i = 0; ok && i < all_old.record_count; i++)
        if (vb_id_is_wanted(all_old.records[i].id, filters))
            ok = !json_object_set_new_nocheck(unmatched, all_old.records[i].id, json_integer((json_int_t)i));
    for (size_t i = 0; ok && i < all_new.record_count; i++) {
        const struct vb_record *record = &all_new.records[i];
        index = json_object_get(unmatched, record->id);
        if (index) {
            old->records[old->record_count++] = all_old.records[json_integer_value(index)];
            new->records[new->record_count++] = *record;
        } else if (vb_id_is_wanted(record->id, filters)) {
            vb_string_list_add(&comparison->only_new, "%s", record->id);
            broken += vb_record_broken(record);
        }
        json_object_del(unmatched, record->id);
    }
    const char *id;
    json_object_foreach (unmatched, id, index)
        vb_string_list_add(&comparison->only_old, "%s", id);
    json_decref(unmatched);
    if (broken)
        vb_string_list_add(&comparison->doubts, "%zu of the new cases %s wrong or failed", broken,
                           broken > 1 ? "are" : "is");
    return ok && !comparison->only_old.failed && !comparison->only_new.failed;
}

bool vb_compare_runs(struct vb_comparison *comparison, const struct vb_result *old,
                     const struct vb_result *new, const struct vb_strings *filters, double threshold,
                     struct vb_error *error) {
    struct vb_result before = *old, after = *new;
    comparison->threshold = threshold;
    bool ok = match_cases(comparison, &before, &after, filters) && judge_all(comparison, &before, &after);
    vb_describe_differences(&comparison->differences, &before, &after);
    free(before.records);
    free(after.records);
    if (!old->complete)
        vb_string_list_add(&comparison->doubts, "the old run was not completed");
    if (!new->complete)
        vb_string_list_add(&comparison->doubts, "the new run was not completed");
    vb_gate_check_drivers(comparison, old, new);
    return (ok && !comparison->differences.failed && !comparison->doubts.failed) || vb_fail_memory(error);
}
