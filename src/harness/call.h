// A call runs a kernel as an application would, in steps that a fresh process can time. It uses no context,
// because opening one calibrates clocks and fills buffers, and so pays the first call's costs too early.
#pragma once

#include "harness/workload.h"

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
