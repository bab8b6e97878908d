#include "compare/sequential.h"

#include "base/stats.h"
#include "compare/exact.h"

#include <math.h>
#include <stdlib.h>

// If the rounds run out, a case may be called the same within a margin that is wider than the threshold.
#define MARGIN_PER_THRESHOLD 3
#define WIDEST_MARGIN 0.1

// The level of the plain sign test by which a case looks changed. It only earns the case more rounds.
#define SUSPICION 0.1

// What is held against a fair coin: that one side loses this share of the rounds. The first has most weight,
// so that a plain case needs few rounds. The weights add up to 1.
static const struct {
    double share, weight;
} alternatives[] = {{1, 0.5}, {0.9, 0.2}, {0.8, 0.15}, {0.7, 0.1}, {0.6, 0.05}};

// Returns how much likelier the tosses are under the alternatives than with a fair coin. With a fair coin
// this is a martingale of mean 1, so by Ville's inequality it ever reaches 1 / alpha with a chance of at most
// alpha.
static double likelihood_ratio(size_t heads, size_t tails) {
    double sum = 0;
    for (size_t i = 0; i < VB_COUNT(alternatives); i++) {
        double share = alternatives[i].share;
        double logarithm = (double)tails * log(2 * share);
        if (heads)
            logarithm += share < 1 ? (double)heads * log(2 * (1 - share)) : -INFINITY;
        sum += alternatives[i].weight * exp(logarithm);
    }
    return sum;
}

long vb_sequential_limit(size_t rounds, double alpha) {
    size_t heads = 0;
    while (heads < rounds && likelihood_ratio(heads, rounds - heads) >= 1 / alpha)
        heads++;
    return (long)heads - 1;
}

static size_t fewest_rounds(double alpha) {
    size_t rounds = 1;
    while (vb_sequential_limit(rounds, alpha) < 0)
        rounds++;
    return rounds;
}

// Gives `ratios` the median ratio of each round. It has room for a ratio of every pair.
static void take_round_ratios(const struct vb_paired_samples *pairs, size_t per_round, double *ratios) {
    for (size_t i = 0; i < pairs->count; i++)
        ratios[i] = pairs->ns[1][i] / pairs->ns[0][i];
    // Each median overwrites a ratio of its own round or of an earlier one.
    for (size_t round = 0; round < pairs->count / per_round; round++)
        ratios[round] = vb_median(ratios + round * per_round, per_round);
}

// Returns a ratio's distance from 1 as a fraction, which is the same for its reciprocal.
static double change_of(double ratio) {
    return fmax(ratio, 1 / ratio) - 1;
}

// Whether all but `limit` of the sorted ratios lie on one side of 1. A tie counts against that.
static bool rounds_agree(const double *sorted, size_t rounds, long limit) {
    return limit >= 0 && (sorted[limit] > 1 || sorted[rounds - 1 - (size_t)limit] < 1);
}

static void explain_doubt(struct vb_judgement *judgement, enum vb_outlook outlook, size_t rounds,
                          struct vb_paired_rule rule) {
    const char *plural = rounds == 1 ? "" : "s";
    if (outlook == VB_LOOKS_CHANGED) {
        VB_FORMAT(judgement->reason, "it looks %s, but after %zu rounds that could be chance",
                  judgement->ratio > 1 ? "slower" : "faster", rounds);
        if (rule.cases > 1)
            VB_EXTEND(judgement->reason, " among %zu cases", rule.cases);
    } else if (judgement->high > 0) {
        VB_FORMAT(judgement->reason, "after %zu rounds, the noise could still hide a change", rounds);
    } else {
        VB_FORMAT(judgement->reason, "it had %zu round%s, and a verdict needs at least %zu", rounds, plural,
                  fewest_rounds(VB_INTERVAL_ALPHA / 2));
    }
}

static enum vb_outlook apply_rule(struct vb_judgement *judgement, const double *sorted, size_t rounds,
                                  struct vb_paired_rule rule) {
    long limit = vb_sequential_limit(rounds, VB_INTERVAL_ALPHA / 2);
    double possible_change = INFINITY;
    if (limit >= 0) {
        judgement->low = sorted[limit];
        judgement->high = sorted[rounds - 1 - (size_t)limit];
        possible_change = fmax(change_of(judgement->low), change_of(judgement->high));
    }
    // Every case could raise a false alarm, in either direction, so they share that chance. They need not
    // share the interval's: a changed suite passes only if each of its changed cases is missed.
    double alarm_alpha = VB_SEQUENTIAL_ALPHA / 2 / (double)rule.cases;
    bool exceeds_threshold = change_of(judgement->ratio) > rule.threshold;
    if (exceeds_threshold && rounds_agree(sorted, rounds, vb_sequential_limit(rounds, alarm_alpha))) {
        judgement->regression = judgement->ratio > 1;
        judgement->verdict = judgement->regression ? VB_SLOWER : VB_FASTER;
        return VB_DECIDED;
    }
    if (possible_change <= rule.threshold) {
        judgement->verdict = VB_SAME;
        return VB_DECIDED;
    }
    double margin = fmin(MARGIN_PER_THRESHOLD * rule.threshold, WIDEST_MARGIN);
    if (!exceeds_threshold && possible_change <= margin) {
        judgement->verdict = VB_SAME;
        VB_FORMAT(judgement->reason, "a change of over %g%% is ruled out, but not one of %g%%", 100 * margin,
                  100 * rule.threshold);
        return VB_UNDECIDED;
    }
    enum vb_outlook outlook = VB_UNDECIDED;
    if (exceeds_threshold && rounds_agree(sorted, rounds, vb_sign_limit(rounds, SUSPICION)))
        outlook = VB_LOOKS_CHANGED;
    explain_doubt(judgement, outlook, rounds, rule);
    return outlook;
}

bool vb_judge_rounds(struct vb_judgement *judgement, enum vb_outlook *outlook,
                     const struct vb_paired_samples *pairs, struct vb_paired_rule rule) {
    size_t rounds = pairs->count / rule.per_round;
    vb_judgement_reset(judgement, VB_INCONCLUSIVE);
    *outlook = VB_UNDECIDED;
    double *ratios = calloc(pairs->count + 1, sizeof *ratios);
    if (!ratios) {
        VB_COPY(judgement->reason, "memory ran out");
        return false;
    }
    if (rounds) {
        vb_describe_pairs(judgement, *pairs, rule.per_round, ratios);
        take_round_ratios(pairs, rule.per_round, ratios);
        judgement->ratio = vb_median(ratios, rounds); // sorts them
    }
    if (pairs->count < rule.wanted)
        VB_FORMAT(judgement->reason, "stopped after %zu of %zu pairs", pairs->count, rule.wanted);
    else
        *outlook = apply_rule(judgement, ratios, rounds, rule);
    free(ratios);
    vb_note_host_clock(judgement, pairs);
    return true;
}
