#include "compare/paired.h"

#include "base/stats.h"
#include "compare/exact.h"

#include <math.h>
#include <stdlib.h>

// A verdict of "same" gets a warning if its interval holds a change this large.
#define WIDE 0.25

// Returns the spread of the round medians, as a result defines it. `scratch` has room for all the times.
static double spread(const double *ns, size_t rounds, size_t per_round, double *scratch) {
    memcpy(scratch, ns, rounds * per_round * sizeof *ns);
    // Each median overwrites a time of its own round or of an earlier one.
    for (size_t round = 0; round < rounds; round++)
        scratch[round] = vb_median(scratch + round * per_round, per_round);
    return vb_spread(scratch, rounds);
}

static double median(const double *ns, size_t count, double *scratch) {
    memcpy(scratch, ns, count * sizeof *ns);
    return vb_median(scratch, count);
}

void vb_describe_pairs(struct vb_judgement *judgement, struct vb_paired_samples pairs, size_t per_round,
                       double *scratch) {
    size_t rounds = pairs.count / per_round;
    judgement->has_spread = rounds > 1;
    for (size_t side = 0; judgement->has_spread && side < 2; side++)
        judgement->spread = fmax(judgement->spread, spread(pairs.ns[side], rounds, per_round, scratch));
    judgement->old_ns = median(pairs.ns[0], pairs.count, scratch);
    judgement->new_ns = median(pairs.ns[1], pairs.count, scratch);
    for (size_t i = 0; i < pairs.count; i++)
        scratch[i] = pairs.ns[1][i] / pairs.ns[0][i];
    judgement->ratio = vb_median(scratch, pairs.count);
}

// Gives `sorted` the ratios of B to A that the test takes, which are evenly spaced. Returns their number.
static size_t take_ratios(const struct vb_paired_samples *pairs, struct vb_paired_rule rule, double *sorted) {
    size_t count = pairs->count;
    if (rule.tested_per_round && rule.per_round > rule.tested_per_round)
        count = pairs->count / rule.per_round * rule.tested_per_round;
    for (size_t i = 0; i < count; i++) {
        size_t pair = i * pairs->count / count;
        sorted[i] = pairs->ns[1][pair] / pairs->ns[0][pair];
    }
    if (count)
        vb_median(sorted, count); // sorts them
    return count;
}

static void apply_sign_test(struct vb_judgement *judgement, const struct vb_paired_samples *pairs,
                            struct vb_paired_rule rule, double *sorted) {
    vb_judgement_reset(judgement, VB_INCONCLUSIVE);
    if (pairs->count)
        vb_describe_pairs(judgement, *pairs, rule.per_round, sorted);
    size_t tested = take_ratios(pairs, rule, sorted);
    long limit = vb_sign_limit(tested, VB_ALPHA / (double)rule.cases);
    if (!tested || limit < 0) {
        VB_FORMAT(judgement->reason, "%zu pairs are too few for a test among %zu cases", tested, rule.cases);
        if (tested < pairs->count)
            VB_EXTEND(judgement->reason, "; it takes %zu of each round, so give more --rounds",
                      rule.tested_per_round);
        return;
    }
    // B loses all but `limit` pairs just when `low` is above 1, so the interval is the sign test. A tie
    // counts against a difference.
    judgement->low = fmin(sorted[limit], judgement->ratio);
    judgement->high = fmax(sorted[tested - 1 - (size_t)limit], judgement->ratio);
    judgement->regression = judgement->low > 1 && judgement->ratio > 1 + rule.threshold;
    judgement->verdict = VB_SAME;
    double wide = 1 + fmax(WIDE, rule.threshold);
    if (judgement->regression)
        judgement->verdict = VB_SLOWER;
    else if (judgement->high < 1 && judgement->ratio < 1 / (1 + rule.threshold))
        judgement->verdict = VB_FASTER;
    else if (judgement->high > wide || judgement->low < 1 / wide)
        VB_COPY(judgement->reason, "no change was shown, but the noise could hide a large one");
}

void vb_note_host_clock(struct vb_judgement *judgement, const struct vb_paired_samples *pairs) {
    if (pairs->host_timed)
        VB_EXTEND(judgement->reason,
                  "%s%zu of %zu pairs were timed by the host's clock, which includes any submit",
                  judgement->reason[0] ? "; " : "", pairs->host_timed, pairs->count);
}

bool vb_judge_pairs(struct vb_judgement *judgement, const struct vb_paired_samples *pairs,
                    struct vb_paired_rule rule, bool is_repeat) {
    struct vb_judgement first = *judgement;
    double *sorted = calloc(pairs->count + 1, sizeof *sorted);
    if (!sorted) {
        vb_judgement_reset(judgement, VB_INCONCLUSIVE);
        VB_COPY(judgement->reason, "memory ran out");
        return false;
    }
    if (!is_repeat || pairs->count)
        apply_sign_test(judgement, pairs, rule, sorted);
    free(sorted);
    if (pairs->count < rule.wanted) {
        judgement->verdict = VB_INCONCLUSIVE;
        judgement->regression = false;
        VB_FORMAT(judgement->reason, "%sstopped after %zu of %zu pairs",
                  is_repeat ? "it was flagged, and its repeat " : "", pairs->count, rule.wanted);
    } else if (is_repeat && judgement->verdict != first.verdict && judgement->verdict != VB_INCONCLUSIVE) {
        judgement->verdict = vb_is_flagged(judgement) ? VB_INCONCLUSIVE : VB_SAME;
        judgement->regression = false;
        VB_FORMAT(judgement->reason,
                  "it looked %s at first, with a ratio of %.3g, but not when it was repeated",
                  vb_verdict_names[first.verdict], first.ratio);
    }
    vb_note_host_clock(judgement, pairs);
    return true;
}
