// A workload's data: uploading what `fill` writes, and handing the outputs to `verify`.
#pragma once

#include "harness/workload.h"

// Creates a job, which borrows the plan, with a zeroed reference. Free it even if this fails.
bool vb_job_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed, struct vb_error *error);
void vb_job_free(struct vb_job *job);

// The memory in which `fill` and `verify` see a job's buffers. All cases share it, so that many can be
// resident at once. It is kept between cases, because faulting in new pages costs more than filling them.
struct vb_host_copies {
    char *bytes;
    uint64_t size;
};

void vb_host_copies_free(struct vb_host_copies *copies);

// The first calls `fill` and uploads the inputs. The second downloads the outputs, calls `verify`, and checks
// the guard zones. The job's `data` is set only during these calls.
bool vb_job_upload(struct vb_job *job, const struct vb_workload *workload, struct vb_staging *staging,
                   struct vb_host_copies *copies, struct vb_error *error);
bool vb_job_verify(struct vb_job *job, const struct vb_workload *workload, struct vb_staging *staging,
                   struct vb_host_copies *copies, struct vb_error *error);
