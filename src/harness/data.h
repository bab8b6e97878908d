// A workload's data: uploading what `fill` writes, and handing the outputs to `verify`.
#pragma once

#include "harness/workload.h"

// Starts a job with an empty reference. Free it even if this fails.
bool vb_job_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed, struct vb_error *error);
void vb_job_free(struct vb_job *job);

// Host copies live only during these calls, so many cases can be resident at once.
bool vb_job_upload(struct vb_job *job, const struct vb_workload *workload, struct vb_staging *staging,
                   struct vb_error *error);
bool vb_job_verify(struct vb_job *job, const struct vb_workload *workload, struct vb_staging *staging,
                   struct vb_error *error);
