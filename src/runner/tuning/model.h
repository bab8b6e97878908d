// Predicts the times of untried candidates from those that were tried, so that a search can try the most
// promising one next. It is a Gaussian process over the logarithm of the time.
#pragma once

#include "base/common.h"

// Fitting takes a time that is cubic in the observations, so the caller passes only the most useful ones.
enum { VB_MAX_OBSERVATIONS = 80, VB_MAX_GRID_AXES = 32 };

// A candidate has a coordinate from 0 to 1 on each ordered axis. On another axis, its coordinate is a whole
// number, so that any two values are equally far apart.
struct vb_position {
    float at[VB_MAX_GRID_AXES];
};

// Set the fields down to `count`, and call vb_time_model_fit.
struct vb_time_model {
    size_t axis_count;
    struct vb_position positions[VB_MAX_OBSERVATIONS];
    double log_times[VB_MAX_OBSERVATIONS];
    size_t count; // at least 1

    double factor[VB_MAX_OBSERVATIONS][VB_MAX_OBSERVATIONS]; // Cholesky's, of the covariance
    double residuals[VB_MAX_OBSERVATIONS];                   // the times less their mean, solved by `factor`
    double mean, deviation;
};

void vb_time_model_fit(struct vb_time_model *model);

// Returns the expected logarithm of the time less one standard deviation, so it favours what is little known.
double vb_time_model_bound(const struct vb_time_model *model, const struct vb_position *position);
