// Running a user's shaders: their dumps, their cases, and the ranking of variants.
#pragma once

#include "custom/custom.h"
#include "runner/schedule/run.h"
#include "runner/selection/shader_cases.h"

// The adjacent cases that are the variants of one point of the parameters.
struct vb_rank_range {
    size_t first, count; // at most VB_MAX_VARIANTS
    uint32_t point;
};

// Ranks the variants of one point by `ab`'s rule. The run's records must be those of `cases`, in order. Each
// is judged against the first that was measured, and the result's ranking gains them. A variant that now goes
// wrong or fails loses its figures. If this fails, the variants that were not finished are inconclusive.
bool vb_rank(struct vb_run *run, const struct vb_cases *cases, struct vb_rank_range range, double threshold,
             struct vb_error *error);

struct vb_variant_options {
    double threshold;  // for the ranking
    bool check_bounds; // a variant that goes outside a buffer is wrong, and is not timed
};

// Measures the `cases` that were made of `custom`, as vb_run_cases does built-in ones. Where a point of the
// parameters has several variants, each is checked against the first one's output, and they are ranked.
bool vb_run_custom(struct vb_run *run, struct vb_custom *custom, const struct vb_cases *cases,
                   struct vb_variant_options options, struct vb_error *error);
