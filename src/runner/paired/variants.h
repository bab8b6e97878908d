// Running a user's shaders: their dumps, their cases, and the ranking of variants.
#pragma once

#include "custom/custom.h"
#include "runner/schedule/run.h"
#include "runner/selection/shader_cases.h"

// Ranks variants by `ab`'s rule. The run's records must be those of `cases`, in order. Each is judged against
// the first that was measured, and the result keeps the ranking. A variant that now goes wrong or fails loses
// its figures. If this fails, the variants that were not finished are inconclusive.
bool vb_rank(struct vb_run *run, const struct vb_cases *cases, double threshold, struct vb_error *error);

// Measures the `cases` that were made of `custom`, as vb_run_cases does built-in ones. With several variants,
// each is checked against the first one's output, and they are ranked.
bool vb_run_custom(struct vb_run *run, struct vb_custom *custom, const struct vb_cases *cases,
                   double threshold, struct vb_error *error);
