// Comparing two stored runs. docs/reference/verdicts.md gives the rules.
#pragma once

#include "compare/comparison.h"

// Fills an empty comparison but for its names, sorted. With no filters every case counts. It fails only for
// lack of memory: two runs with no case in common give no judgements.
bool vb_compare_runs(struct vb_comparison *comparison, const struct vb_result *old,
                     const struct vb_result *new, const struct vb_strings *filters, double threshold,
                     struct vb_error *error);
