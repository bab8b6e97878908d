// A benchmark instance is one case being measured: prepared and verified, sampled round by round, and
// verified again. docs/reference/method.md gives the reasons.
#pragma once

#include "harness/context.h"

struct vb_bench_instance;

// What preparing a case has shown about its speed.
struct vb_pace {
    double iteration_ns; // 0 if the sampling settings never had an iteration timed
    double round_ns;     // the time that each round is expected to take
};

// Compiles and verifies the case, and chooses its batch. Returns NULL with VB_ERR_SKIP, VB_ERR_WRONG or a
// driver's error on failure.
struct vb_bench_instance *vb_bench_instance_prepare(struct vb_context *context,
                                                    const struct vb_case *bench_case, struct vb_pace *pace,
                                                    struct vb_error *error);

// Takes the next round. The last one verifies what its timed commands wrote.
bool vb_bench_instance_round(struct vb_bench_instance *instance, struct vb_error *error);

// Returns the instance's record, which has the status of a measured case only after the last round.
const struct vb_record *vb_bench_instance_record(const struct vb_bench_instance *instance);

// These replace preparing and rounds when a supervisor interleaves single samples with another worker's.
// Loading takes the batch as given, each sample follows a warm-up, and the check verifies what the timed
// commands wrote.
struct vb_bench_instance *vb_bench_instance_load(struct vb_context *context, const struct vb_case *bench_case,
                                                 uint32_t batch, struct vb_error *error);
bool vb_bench_instance_take(struct vb_bench_instance *instance, struct vb_elapsed *sample,
                            struct vb_error *error);
bool vb_bench_instance_check(struct vb_bench_instance *instance, struct vb_error *error);

// Points to the time of an iteration at which the case's warm-up settled, or to 0. Setting it to that of an
// earlier benchmark instance of the same case lets a warm-up end as soon as the device is that fast again.
double *vb_bench_instance_settled_ns(struct vb_bench_instance *instance);

void vb_bench_instance_destroy(struct vb_bench_instance *instance);

// Roughly times one iteration without verifying it, for predicting the time of a larger case.
bool vb_bench_instance_probe(struct vb_context *context, const struct vb_case *bench_case, double *ns,
                             struct vb_error *error);
