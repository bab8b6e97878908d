// The verdicts of `compare` or `ab` as CSV.
#pragma once

#include "compare/comparison.h"

// Appends a row for each case, including those that only one side has.
void vb_export_verdicts_csv(struct vb_text *out, const struct vb_comparison *comparisons, size_t count);
