// A kernel run as an application runs it, in steps that a fresh process can time. There is no context here: a
// context calibrates clocks and fills buffers, which would pay a first call's costs before it is timed.
#pragma once

#include "gpu/instance.h"
#include "harness/workload.h"
#include "plan/settings.h"

// Zero is closed.
struct vb_application {
    struct vb_instance instance;
    struct vb_gpu gpu;
};

// Creates the instance unless there is one, then the device of `settings`. For `twin`, which may be NULL, see
// vb_gpu_create_bare. Close the application even if this fails.
bool vb_application_open(struct vb_application *application, const struct vb_settings *settings,
                         struct vb_gpu *twin, struct vb_error *error);
void vb_application_close(struct vb_application *application);

// Zero is empty. It must not be moved once it is prepared.
struct vb_call {
    struct vb_workload workload;
    struct vb_job job;
    struct vb_staging staging;
    VkCommandBuffer commands;
};

// Plans the case for the least that Vulkan promises, and makes its inputs. It needs no Vulkan, so it can come
// before the first clock reading. Destroy the call even if this fails.
bool vb_call_prepare(struct vb_call *call, const struct vb_case *bench_case, uint32_t seed,
                     struct vb_error *error);
void vb_call_destroy(struct vb_call *call);

// An application's steps. Compile with vb_workload_compile after the first, and submit with vb_gpu_run.
bool vb_call_allocate(struct vb_call *call, struct vb_gpu *gpu, struct vb_error *error);
bool vb_call_upload(struct vb_call *call, struct vb_error *error);
bool vb_call_record(struct vb_call *call, struct vb_error *error);
bool vb_call_download(struct vb_call *call, struct vb_error *error);

// Records, submits and waits.
bool vb_call_dispatch(struct vb_call *call, struct vb_error *error);

// Ours, and never timed. The second judges what was last downloaded, and the third downloads first.
bool vb_call_poison(struct vb_call *call, struct vb_error *error);
bool vb_call_verify(struct vb_call *call, struct vb_error *error);
bool vb_call_check(struct vb_call *call, struct vb_error *error);
