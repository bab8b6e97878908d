// A trial is one case being measured: prepared and verified, sampled round by round, and verified
// again. docs/method.md gives the reasons.
#pragma once

#include "harness/rig.h"
#include "result/result.h"

struct vb_trial;

// What preparing a case has shown about its speed.
struct vb_pace {
    double body_ns;  // 0 if the sampling plan gave no occasion to time it
    double round_ns; // expected of each round
};

// Compiles, verifies, and chooses the batch. NULL on failure: VB_ERR_SKIP, VB_ERR_WRONG, or a driver's error.
struct vb_trial *vb_trial_prepare(struct vb_rig *rig, const struct vb_case *test, struct vb_pace *pace,
                                  struct vb_error *error);

// Takes the next round. The last one verifies what its timed commands wrote.
bool vb_trial_round(struct vb_trial *trial, struct vb_error *error);

// Its status is that of a measured case only once the last round has passed.
const struct vb_record *vb_trial_record(const struct vb_trial *trial);

// In place of rounds, where a supervisor interleaves single samples with another worker's. Loading takes the
// batch as given, each sample follows a warm-up, and the check verifies what the timed commands wrote.
struct vb_trial *vb_trial_load(struct vb_rig *rig, const struct vb_case *test, uint32_t batch,
                               struct vb_error *error);
bool vb_trial_take(struct vb_trial *trial, struct vb_elapsed *sample, struct vb_error *error);
bool vb_trial_check(struct vb_trial *trial, struct vb_error *error);

// The time of a body at which the case's warm-up settled, or 0. Setting it to that of an earlier trial of the
// same case lets a warm-up end as soon as the device is that fast again.
double *vb_trial_settled_ns(struct vb_trial *trial);

void vb_trial_destroy(struct vb_trial *trial);

// The rough time of one body, unverified, for predicting that of a larger case.
bool vb_trial_probe(struct vb_rig *rig, const struct vb_case *test, double *ns, struct vb_error *error);
