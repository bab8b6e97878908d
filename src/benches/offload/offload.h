// What the offloaded jobs share. A job makes one array from two, all of one size, in one dispatch. Its plan,
// `fill` and `verify` are those of a kernel, except that `verify` still has the inputs.
#pragma once

#include "benches/offload/baseline.h"
#include "harness/host.h"
#include "harness/stream.h"

enum { VB_OFFLOAD_N };

// Between rounds a case holds its arrays on the host only.
struct vb_offload_state {
    struct vb_job data;
    struct vb_workload workload;
    struct vb_stream stream;
    struct vb_baseline baseline;
    double first_job_ns; // from the set-up; 0 once it has been reported
};

struct vb_offload {
    struct vb_host_bench host; // comes first, so that a descriptor's `host` also points to this struct
    vb_loop *loop;
};

#define VB_OFFLOAD(c_loop)                                                                                   \
    {                                                                                                        \
        {.state_size = sizeof(struct vb_offload_state),                                                      \
         .verifies = true,                                                                                   \
         .costly = true,                                                                                     \
         .setup = vb_offload_setup,                                                                          \
         .teardown = vb_offload_teardown,                                                                    \
         .sample = vb_offload_sample},                                                                       \
            c_loop                                                                                           \
    }

#define VB_OFFLOAD_SUMMARY                                                                                   \
    "as allocate, upload, dispatch, download and free, which add up to total; kernel is the device's part "  \
    "of dispatch. warm keeps the buffers, resident also leaves the data on the device, and c_loop is a "     \
    "plain optimised C loop on one thread. pipeline is the cold compile, and first_job the first warm job."

// Skips the case unless all its arrays fit in one allocation. Call it at the end of a job's plan function.
void vb_offload_fit(struct vb_plan *plan);

bool vb_offload_setup(struct vb_host_job *job, struct vb_error *error);
void vb_offload_teardown(struct vb_host_job *job);
bool vb_offload_sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error);
