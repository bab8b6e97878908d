// Judging adjacent samples of two live sides. docs/ab.md gives the rule.
#pragma once

#include "compare/comparison.h"
#include "runner/worker/protocol.h"

enum { VB_MAX_PAIRS = 60 };

// Pair i is ns[0][i] on side A and ns[1][i] on side B. Times are positive.
struct vb_pairs {
    double ns[2][VB_MAX_PAIRS];
    size_t count;
};

struct vb_rule {
    size_t cases;     // which share VB_ALPHA
    double threshold; // as a fraction
    size_t per_round; // pairs
};

// Stores two replies to VB_OP_TAKE as a pair. Returns whether it is on the device's clock.
bool vb_pairs_put(struct vb_pairs *pairs, size_t index, const struct vb_reply replies[2]);

// Sets all but the id. Too few pairs for the sign test, or none, are inconclusive.
void vb_judge_pairs(struct vb_judgement *judgement, const struct vb_pairs *pairs, struct vb_rule rule);

// Whether it is slower or faster, and so must be repeated.
bool vb_is_flagged(const struct vb_judgement *judgement);

// Takes a flagged judgement to the final one. The figures become the repeat's, because the first ones were
// picked for being extreme.
void vb_judge_repeat(struct vb_judgement *judgement, const struct vb_pairs *repeat, struct vb_rule rule);

// One taking of a case's pairs: the first, or the repeat.
struct vb_pass {
    size_t wanted, host_timed; // pairs
    bool repeated;
};

// Either of the above, for a pass that may have been cut short. Returns whether it is to be repeated.
bool vb_judge_pass(struct vb_judgement *judgement, const struct vb_pairs *pairs, struct vb_rule rule,
                   struct vb_pass pass);
