// A kernel is one case on the device: its workload, its data, and the command buffers that run and time it.
#pragma once

#include "harness/context.h"
#include "plan/output_log.h"

struct vb_kernel {
    struct vb_context *context;
    struct vb_gpu *queue;         // runs the iterations; everything else runs on the main queue
    const struct vb_timer *timer; // of that queue
    struct vb_workload workload;
    struct vb_job job;
    struct vb_output_log output_log; // only of a user's shader
    uint32_t salt;
    uint32_t batch;                 // the number of iterations in a sample
    double iteration_ns;            // the time of one iteration in the last sample; 0 before the first sample
    VkCommandBuffer reset, scratch; // of the main queue
    VkCommandBuffer timed, launched; // of `queue`
};

// Plans, allocates and compiles. The kernel must not be moved afterwards. Destroy it even if this fails.
bool vb_kernel_create(struct vb_kernel *kernel, struct vb_context *context, const struct vb_case *bench_case,
                      uint32_t salt, struct vb_error *error);
void vb_kernel_destroy(struct vb_kernel *kernel);

// Uploads exact or random inputs, and poisons everything else.
bool vb_kernel_load(struct vb_kernel *kernel, bool exact, struct vb_error *error);

// Poisons everything but the inputs.
bool vb_kernel_poison(struct vb_kernel *kernel, struct vb_error *error);

// Downloads the outputs, and checks them and their guard zones. Fails with VB_ERR_WRONG.
bool vb_kernel_verify(struct vb_kernel *kernel, struct vb_error *error);

// Runs the reset, and then records and runs one iteration without timestamps. If the host runs the
// iteration, `launch` is zeroed.
bool vb_kernel_launch(struct vb_kernel *kernel, struct vb_launch_times *launch, struct vb_error *error);

// Records the timed commands. It must come before vb_kernel_sample.
bool vb_kernel_set_batch(struct vb_kernel *kernel, uint32_t batch, struct vb_error *error);

// Runs the reset, and then times a batch. The times are divided by the number of iterations.
bool vb_kernel_sample(struct vb_kernel *kernel, struct vb_elapsed *iteration, struct vb_error *error);

// Runs one iteration of a case on its initial inputs, without verifying it. Each of `outputs` that is not
// NULL receives the buffer with its index.
bool vb_kernel_outputs(struct vb_context *context, const struct vb_case *bench_case,
                       void *const outputs[VB_MAX_BUFFERS], struct vb_error *error);

// What the warm-ups of one case have shown. Zero it before the first.
struct vb_warm_up {
    uint32_t count;
    double total_ns;
    bool reached_limit;  // one of them was ended by its limit, before the rate had settled
    uint32_t iterations; // in one submit
    double settled_ns;   // the time of an iteration once the rate had settled; 0 if that is not known
};

// Keeps the queue fed with the kernel's iterations until their rate has settled, or the limit in the settings
// is reached. It does nothing if that limit is 0, or if the case has been warmed up and the device has been
// busy since. The kernel's inputs must be loaded, and its outputs are overwritten.
bool vb_warm_up(struct vb_kernel *kernel, struct vb_warm_up *state, struct vb_error *error);
