// What the module of a shader job's step needs of a device.
#pragma once

#include "plan/shader_job.h"

// In a table, this marks a row that needs no feature.
#define VB_NO_FEATURE VB_FEATURE_COUNT

struct vb_needs {
    bool features[VB_NO_FEATURE + 1];     // the last is never read
    uint32_t float_modes[VB_FLOAT_MODES]; // as in vb_caps
    uint64_t shared_bytes;                // a lower bound
    uint32_t free_id;                     // an id that none of its specialization constants has
    bool loops;                           // the module has a loop
};

// Fails with VB_ERR_USAGE for a capability or an extension that vkbench cannot enable.
bool vb_needs_find(struct vb_needs *needs, const struct vb_shader_job_step *step, struct vb_error *error);
