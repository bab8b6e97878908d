// Whether a user's shader wrote something else in one run than in another, as far as their hashes show.
#pragma once

#include "compare/comparison.h"

// Adds to a judgement that has its verdict. If an output changed, that becomes its reason. Unless rounding or
// the order of the work could explain the change, `output_changed` is set, and "faster" or "same" becomes
// inconclusive. It never makes a regression, and never takes one away.
void vb_judge_outputs(struct vb_judgement *judgement, const struct vb_record *old,
                      const struct vb_record *new);
