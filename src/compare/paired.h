// Judging a fixed number of paired samples with a sign test, for `tune` and the ranking of variants. `ab`
// judges the same samples by compare/sequential.h.
#pragma once

#include "compare/comparison.h"

// Pair i is ns[0][i] on side A and ns[1][i] on side B, taken one right after the other. Times are positive.
// It borrows the two arrays.
struct vb_paired_samples {
    double *ns[2];
    size_t count;
    size_t host_timed; // how many pairs of a kernel had to be timed by the host's clock
};

struct vb_paired_rule {
    size_t cases;            // how many cases share the chance of a false alarm
    double threshold;        // the smallest change that counts, as a fraction
    size_t per_round;        // pairs
    size_t wanted;           // with fewer pairs than this, a pass was cut short and is inconclusive
    size_t tested_per_round; // the most pairs of a round that the sign test takes; 0 for all
};

// The pairs of a round share its processes and its memory, so any bias of those repeats in them all. A test
// that took more of them than this would raise more false alarms than it does with the default sampling.
enum { VB_TESTED_PER_ROUND = 5 };

// Sets the figures that need no test, from all the pairs. `scratch` has room for one side's times.
void vb_describe_pairs(struct vb_judgement *judgement, struct vb_paired_samples pairs, size_t per_round,
                       double *scratch);

// Adds to the reason how many pairs were timed by the host's clock, if any were.
void vb_note_host_clock(struct vb_judgement *judgement, const struct vb_paired_samples *pairs);

// Judges a first pass, or the repeat of one that was flagged. With too few pairs for the sign test, the
// verdict is inconclusive. A repeat's figures replace the first ones, which were picked for being extreme.
// Returns false if memory ran out, and the verdict is then inconclusive.
bool vb_judge_pairs(struct vb_judgement *judgement, const struct vb_paired_samples *pairs,
                    struct vb_paired_rule rule, bool is_repeat);

// Whether the verdict is slower or faster, so that a repeat must confirm it.
static inline bool vb_is_flagged(const struct vb_judgement *judgement) {
    return judgement->verdict == VB_SLOWER || judgement->verdict == VB_FASTER;
}
