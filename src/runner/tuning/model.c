#include "runner/tuning/model.h"

#include <math.h>

// The share of their correlation that two candidates lose by being at opposite ends of one axis.
#define LIKENESS_LOST 0.5

// The share of the variance that is a candidate's own, or the noise of measuring it.
#define NOISE 0.03

// Two candidates are alike to the degree that they are close on every axis.
static double covariance(const struct vb_time_model *model, const struct vb_position *a,
                         const struct vb_position *b) {
    double product = 1;
    for (size_t i = 0; i < model->axis_count; i++) {
        double distance = VB_MIN(fabsf(a->at[i] - b->at[i]), 1);
        product *= 1 - LIKENESS_LOST * distance;
    }
    return product;
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

// Solves the first `count` rows of the factor for the covariances of `position` with the observations.
static void project(const struct vb_time_model *model, const struct vb_position *position, size_t count,
                    double *solution) {
    for (size_t i = 0; i < count; i++) {
        double rest = covariance(model, position, &model->positions[i]) - dot(model->factor[i], solution, i);
        solution[i] = rest / model->factor[i][i];
    }
}

void vb_time_model_fit(struct vb_time_model *model) {
    model->mean = 0;
    for (size_t i = 0; i < model->count; i++)
        model->mean += model->log_times[i] / (double)model->count;
    for (size_t i = 0; i < model->count; i++) {
        double *row = model->factor[i];
        project(model, &model->positions[i], i, row);
        row[i] = sqrt(fmax(1 - dot(row, row, i), 0) + NOISE);
        model->residuals[i] = (model->log_times[i] - model->mean - dot(row, model->residuals, i)) / row[i];
    }
    double variance = dot(model->residuals, model->residuals, model->count) / (double)model->count;
    model->deviation = sqrt(variance);
}

double vb_time_model_bound(const struct vb_time_model *model, const struct vb_position *position) {
    double weights[VB_MAX_OBSERVATIONS];
    project(model, position, model->count, weights);
    double expected = model->mean + dot(weights, model->residuals, model->count);
    double unknown = sqrt(fmax(1 - dot(weights, weights, model->count), 0));
    return expected - model->deviation * unknown;
}
