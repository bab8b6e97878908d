// The view of the verdicts of `compare` and `ab`.
#pragma once

#include "compare/comparison.h"
#include "report/document/document.h"

// How much is shown, where the whole must fit a comment. The view says how many it left out.
struct vb_verdict_limits {
    size_t comparisons;
    size_t vital_rows; // in a list of changes, differences or families
    size_t other_rows; // in a list that is folded
};

// Adds the comparisons, one for each device, without a cover. `limits` is NULL to show everything.
void vb_view_verdicts(struct vb_document *document, const struct vb_comparison *comparisons, size_t count,
                      const struct vb_verdict_limits *limits);
