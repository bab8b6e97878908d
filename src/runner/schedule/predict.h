// Predicting one iteration's time from smaller sizes of the same kernel, so that no submit runs away.
#pragma once

#include "plan/case.h"

struct vb_timing {
    struct vb_case bench_case;
    double ns;
    unsigned rechecks; // how often it has been timed again
};

struct vb_predictor {
    // Times a case that is known to be short.
    bool (*probe)(void *context, const struct vb_case *bench_case, double *ns, struct vb_error *error);
    void *context;
    // How often a time is taken again before a case is ruled out by it. On a busy machine, a tiny probe that
    // was held up looks long enough to be believed.
    unsigned rechecks;
    VB_LIST_OF(struct vb_timing) known;
};

// These return the longest iteration that a default case, and any case, may take without --max-time.
double vb_time_budget(const struct vb_caps *caps);
double vb_watchdog_limit(const struct vb_caps *caps);

// Probes ever larger sizes until the prediction is within `limit`, or rests on a time long enough to be
// believed. `ns` is 0 for a case that is small enough to need no prediction.
bool vb_predict(struct vb_predictor *predictor, const struct vb_case *bench_case, bool quadratic,
                double limit, double *ns, struct vb_error *error);

// Remembers the time of one iteration of a case, for later predictions.
bool vb_predictor_learn(struct vb_predictor *predictor, const struct vb_case *bench_case, double ns,
                        struct vb_error *error);
void vb_predictor_free(struct vb_predictor *predictor);
