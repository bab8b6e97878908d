// Ranking a user's variants by `ab`'s rule.
#pragma once

#include "compare/comparison.h"
#include "runner/schedule/run.h"

// The run's records must be those of `cases`, in order. Each is judged against the first that was measured,
// and the result keeps the ranking. A variant that now goes wrong or fails loses its figures. If this fails,
// the variants that were not finished are inconclusive.
bool vb_rank(struct vb_run *run, const struct vb_cases *cases, struct vb_comparison *ranking,
             struct vb_error *error);
