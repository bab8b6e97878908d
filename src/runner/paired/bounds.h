// The untimed run of --check-bounds.
#pragma once

#include "plan/shader_job.h"
#include "runner/schedule/run.h"

// Runs one iteration of a copy of the shader job that checks its accesses, and adds what it finds to the
// run's notes. Fails with VB_ERR_WRONG if an access is out of bounds, and with VB_ERR_SKIP if one cannot be
// checked.
bool vb_bounds_check(struct vb_run *run, const struct vb_shader_job *shader_job, struct vb_error *error);
