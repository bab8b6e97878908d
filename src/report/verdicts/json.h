// Comparisons as JSON, for scripts. docs/ describes the keys.
#pragma once

#include "compare/comparison.h"

void vb_verdicts_json(struct vb_text *out, const struct vb_comparison *comparisons, size_t count);
