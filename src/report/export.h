// The formats for other tools, which docs/ describes. Each function appends to `out`.
#pragma once

#include "compare/comparison.h"

void vb_export_csv(struct vb_text *out, const struct vb_result *result);

// This format is Google Benchmark's JSON.
void vb_export_gbench(struct vb_text *out, const struct vb_result *result);

void vb_export_verdicts(struct vb_text *out, const struct vb_comparison *comparisons, size_t count);
