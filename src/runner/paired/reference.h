// The reference is the shader job whose outputs other jobs must match, where the user has not said what to
// expect. The ranking of variants, `ab` and `tune` all check their jobs against one.
#pragma once

#include "plan/shader_job.h"
#include "runner/schedule/run.h"

// Set the first two fields, which it borrows, and zero the rest.
struct vb_reference {
    struct vb_shader_job *job;
    const struct vb_case *bench_case; // runs that job
    bool wanted[VB_MAX_BUFFERS];      // which of its resources to read; the caller may add to these
    void *outputs[VB_MAX_BUFFERS];    // what one iteration left in those
};

// Returns the resource of the job that has this name, or NULL.
struct vb_resource *vb_job_resource(struct vb_shader_job *job, const char *name);

// Whether a resource is one that the job may write, and that is compared between jobs. Scratch buffers are
// not, because partial results may differ where the final ones agree.
bool vb_resource_is_output(const struct vb_resource *resource);

// Marks as wanted each output of `job` for which the user expects nothing. `job` may be the reference's own.
void vb_reference_want(struct vb_reference *reference, const struct vb_shader_job *job);

// Runs one iteration, unchecked, and reads the wanted resources.
bool vb_reference_take(struct vb_reference *reference, struct vb_run *run, struct vb_error *error);

// Fails unless the reference gives what the user expects. If a second iteration differs from the outputs that
// were taken, it adds a note to the run, and succeeds.
bool vb_reference_check(struct vb_reference *reference, struct vb_run *run, struct vb_error *error);

// Makes the outputs what `job` must give, where the user expects nothing. The job then borrows them.
void vb_reference_expect(const struct vb_reference *reference, struct vb_shader_job *job);

// Whether any floats of `job` must equal the reference's exactly, so that a tolerance might help.
bool vb_reference_is_exact(const struct vb_reference *reference, const struct vb_shader_job *job);

void vb_reference_free(struct vb_reference *reference);
