// A call runs a kernel as an application would, in steps that a fresh process can time. It uses no context,
// because opening one calibrates clocks and fills buffers, and so pays the first call's costs too early.
#pragma once

#include "gpu/instance.h"
#include "harness/workload.h"
#include "plan/settings.h"

// An instance and a device without timestamps. Zero it before use.
struct vb_application {
    struct vb_instance instance;
    struct vb_gpu gpu;
};

// Creates the instance unless it exists, and then the device that `settings` names. For `second_queue`, which
// may be NULL, see vb_gpu_params. Close the application even if this fails.
bool vb_application_open(struct vb_application *application, const struct vb_settings *settings,
                         struct vb_gpu *second_queue, struct vb_error *error);
void vb_application_close(struct vb_application *application);

// Zero a call before use, and do not move it once it is prepared.
struct vb_call {
    struct vb_workload workload;
    struct vb_job job;
    struct vb_staging staging;
    VkCommandBuffer commands;
};

// Plans the case for Vulkan's minimum limits, and fills its inputs on the host. This makes no Vulkan call, so
// it can come before the timing starts. Destroy the call even if this fails.
bool vb_call_prepare(struct vb_call *call, const struct vb_case *bench_case, uint32_t seed,
                     struct vb_error *error);
void vb_call_destroy(struct vb_call *call);

// These are an application's steps, in order. Call vb_workload_compile after allocating, and vb_gpu_run on
// `commands` after recording.
bool vb_call_allocate(struct vb_call *call, struct vb_gpu *gpu, struct vb_error *error);
bool vb_call_upload(struct vb_call *call, struct vb_error *error);
bool vb_call_record(struct vb_call *call, struct vb_error *error);
bool vb_call_download(struct vb_call *call, struct vb_error *error);

// Records one iteration, submits it and waits, and adds the time of that to *ns. Then it checks the outputs.
bool vb_call_time(struct vb_call *call, double *ns, struct vb_error *error);

// An application would not make the next two calls, so keep them outside any timed interval.

// Poisons the outputs on the device, so that an earlier result cannot pass for a new one.
bool vb_call_poison(struct vb_call *call, struct vb_error *error);

// Downloads the outputs and verifies them.
bool vb_call_check(struct vb_call *call, struct vb_error *error);
