// Timing a job's plain C loop: in batches where it is short, in few rounds where it is long, and not at all
// where it would take too long.
#pragma once

#include "benches/offload/loops.h"
#include "plan/bench.h"
#include "plan/readings.h"
#include "plan/settings.h"

struct vb_baseline {
    vb_loop *loop;
    struct vb_job *job; // with all three arrays
    size_t n;
    double predicted_ns; // decides how the loop is sampled, and is never reported as its time
    uint32_t rounds_done;
};

// Sets `predicted_ns` from a part of the work.
void vb_baseline_predict(struct vb_baseline *baseline);

// Adds this round's reading of `c_loop`, if it has one, after verifying the loop's output.
bool vb_baseline_round(struct vb_baseline *baseline, const struct vb_sampling *sampling,
                       struct vb_readings *readings, struct vb_error *error);

// Returns whether a round that has spent this long on one figure takes another sample of it. A long sample is
// as steady as several short ones, and needs no warm-up.
static inline bool vb_offload_goes_on(const struct vb_sampling *sampling, uint32_t taken, double spent_ns) {
    return taken < VB_MIN(sampling->warm_ups + sampling->samples, VB_MAX_SAMPLES) && spent_ns < 10 * VB_MS;
}
