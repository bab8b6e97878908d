// A benchmark instance is one case being measured: prepared and verified, sampled round by round, and
// verified again. docs/reference/method.md gives the reasons.
#pragma once

#include "harness/context.h"

struct vb_bench_instance;

// Compiles the case. If `pace` has no batch, this also verifies it, chooses a batch, and estimates its times.
// Returns NULL with VB_ERR_SKIP, VB_ERR_WRONG or a driver's error on failure.
struct vb_bench_instance *vb_bench_instance_create(struct vb_context *context,
                                                   const struct vb_case *bench_case, struct vb_pace *pace,
                                                   struct vb_error *error);

// Takes the next round. The last one verifies what its timed commands wrote.
bool vb_bench_instance_round(struct vb_bench_instance *instance, struct vb_error *error);

// Returns the instance's record, which has the status of a measured case only after the last round.
const struct vb_record *vb_bench_instance_record(const struct vb_bench_instance *instance);

// These replace rounds when a supervisor interleaves single samples with another worker's. Each sample
// follows a warm-up, which sets the pace's `settled_ns`. The check verifies what the timed commands wrote.
bool vb_bench_instance_take(struct vb_bench_instance *instance, struct vb_elapsed *sample,
                            struct vb_pace *pace, struct vb_error *error);
bool vb_bench_instance_check(struct vb_bench_instance *instance, struct vb_error *error);

void vb_bench_instance_destroy(struct vb_bench_instance *instance);

// Roughly times one iteration without verifying it, for predicting the time of a larger case.
bool vb_bench_instance_probe(struct vb_context *context, const struct vb_case *bench_case, double *ns,
                             struct vb_error *error);
