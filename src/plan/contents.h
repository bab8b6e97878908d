// Fills a shader job's resource with its initial contents, and compares its final ones with those expected.
#pragma once

#include "plan/shader_job.h"

// A ramp counts from 0, and wraps in an integer type. Random floats are in [0, 1), and random integers have
// any value. A resource without a type is filled as u8.
void vb_contents_fill(const struct vb_resource *resource, uint32_t seed, void *data);

// Fails with VB_ERR_WRONG if `data` differs beyond the tolerance. If nothing is expected, anything passes.
bool vb_contents_verify(const struct vb_resource *resource, const void *data, struct vb_error *error);
