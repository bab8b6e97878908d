// The bytes of a shader job's resource: what it starts with, and whether it ends as expected.
#pragma once

#include "plan/shader_job.h"

// A ramp counts from 0, and wraps in an integer type. Random floats are in [0, 1), and random integers have
// any value. Plain bytes count as u8.
void vb_contents_fill(const struct vb_resource *resource, uint32_t seed, void *data);

// Fails with VB_ERR_WRONG.
bool vb_contents_verify(const struct vb_resource *resource, const void *data, struct vb_error *error);
