// What the offloaded jobs share. A job makes one array from two, all of one size, in one dispatch. Its plan,
// `fill` and `verify` are those of a kernel, except that `verify` still has the inputs.
#pragma once

#include "benches/offload/blas_library.h"
#include "harness/host.h"
#include "harness/stream.h"

enum { VB_OFFLOAD_N };
enum { VB_ARRAY_A, VB_ARRAY_B, VB_ARRAY_C, VB_ARRAYS };

// Returns the size of one array, which is the same on the host and on the device.
uint64_t vb_arrays_size(const struct vb_plan *plan);

// Creates a job with its three arrays in ordinary memory. Destroy it even if this fails.
bool vb_host_arrays_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed,
                           struct vb_error *error);
void vb_host_arrays_destroy(struct vb_job *job);

// Creates the workload's buffers and binds them. Its descriptor sets must already exist, and they outlive the
// arrays. Free the arrays even if this fails.
bool vb_arrays_allocate(struct vb_workload *workload, struct vb_error *error);
void vb_arrays_free(struct vb_workload *workload);

// The plain C loops that the device is compared with use no threads, intrinsics, tiling or library.
// Each does the first `steps` of the n steps of its outer loop. Fewer than n serve only to predict the time.
typedef void vb_loop(const float *restrict a, const float *restrict b, float *restrict c, size_t n,
                     size_t steps);

vb_loop vb_loop_add;    // a step is an element
vb_loop vb_loop_matmul; // a step is a row of the n x n product

struct vb_baseline {
    vb_loop *loop;
    struct vb_job *job; // with all three arrays
    size_t n;
    double predicted_ns; // decides how the loop is sampled, and is never reported as its time
    uint32_t rounds_done;
    const struct vb_blas_library *blas; // if this is not NULL, it multiplies in place of `loop`
};

// Does `steps` of the n steps of the work.
void vb_baseline_run(const struct vb_baseline *baseline, size_t steps);

// Sets `predicted_ns` from a part of the work.
void vb_baseline_predict(struct vb_baseline *baseline);

// Poisons the output, and returns the time of the whole loop. The caller verifies the output.
double vb_baseline_sample(const struct vb_baseline *baseline, const struct vb_sampling *sampling);

// Adds this round's reading of `c_loop`, if it has one, after verifying the loop's output.
bool vb_baseline_round(struct vb_baseline *baseline, const struct vb_sampling *sampling,
                       struct vb_readings *readings, struct vb_error *error);

// Returns whether a round that has spent this long on one figure takes another sample of it. A long sample is
// as steady as several short ones, and needs no warm-up.
static inline bool vb_offload_goes_on(const struct vb_sampling *sampling, uint32_t taken, double spent_ns) {
    return taken < VB_MIN(sampling->warm_ups + sampling->samples, VB_MAX_SAMPLES) && spent_ns < 10 * VB_MS;
}

struct vb_offload {
    struct vb_host_bench host; // comes first, so that a descriptor's `host` also points to this struct
    vb_loop *loop;
};

extern const struct vb_offload vb_add_offload, vb_matmul_offload;

#define VB_OFFLOAD_SUMMARY                                                                                   \
    "as allocate, upload, dispatch, download and free, which add up to total; kernel is the device's part "  \
    "of dispatch. warm keeps the buffers, resident also leaves the data on the device, and c_loop is a "     \
    "plain optimised C loop on one thread. pipeline is the cold compile, and first_job the first warm job."

// Skips the case unless all its arrays fit in one allocation. Call it at the end of a job's plan function.
void vb_offload_fit(struct vb_plan *plan);
