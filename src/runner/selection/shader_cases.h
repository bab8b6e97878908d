// Shader jobs as cases. Such a case goes wherever a built-in one does, and a link hands its shader job to the
// worker.
#pragma once

#include "plan/shader_job.h"
#include "runner/schedule/run.h"

// Zero is empty. It borrows the shader jobs, whose `expected` may change between requests.
struct vb_shader_job_cases {
    struct vb_cases cases; // one for each shader job, in order
    struct vb_bench *benches;
};

// Also adds the features that the shader jobs need to `settings`, so it comes before the run is opened.
bool vb_shader_job_cases_create(struct vb_shader_job_cases *made, const struct vb_shader_job *shader_jobs,
                                size_t count, struct vb_settings *settings, struct vb_error *error);
void vb_shader_job_cases_free(struct vb_shader_job_cases *made);

// Runs one iteration of such a case on its given contents, unchecked. Each of `outputs` that is not NULL
// receives all of the resource with its index.
bool vb_shader_job_outputs(struct vb_run *run, const struct vb_case *bench_case,
                           void *const outputs[VB_SHADER_JOB_RESOURCES], struct vb_error *error);
