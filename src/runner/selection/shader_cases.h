// Makes cases of shader jobs. Such a case can be used wherever a built-in one can, and the worker client
// sends its shader job to the worker.
#pragma once

#include "plan/settings.h"
#include "plan/shader_job.h"
#include "runner/selection/assign.h"

// This borrows the shader jobs, whose `expected` may change while they are in no slot of the worker.
struct vb_shader_job_cases {
    struct vb_cases cases; // one for each shader job, in order
    struct vb_bench *benches;
};

// Adds the features that the jobs need to `settings`, so call it before the run opens. Free `made` even if
// this fails.
bool vb_shader_job_cases_create(struct vb_shader_job_cases *made, const struct vb_shader_job *shader_jobs,
                                size_t count, struct vb_settings *settings, struct vb_error *error);
void vb_shader_job_cases_free(struct vb_shader_job_cases *made);

// Returns how many of these `count` jobs, from the first on, are variants of the same point of the
// parameters.
size_t vb_variants_of_point(const struct vb_shader_job *shader_jobs, size_t count);
