// Workgroups of whole subgroups, whose size the kernel reports: the host's side of
// shaders/whole.glsl.
#pragma once

#include "benches/kernel.h"

// The first buffers of every such kernel.
enum { VB_WHOLE_INPUT, VB_WHOLE_RESULTS, VB_WHOLE_LANES, VB_WHOLE_BUFFERS };

// Adds the buffer for the report, and returns a program with constants 0 and 1 and the subgroup size set.
struct vb_program vb_whole_program(struct vb_plan *plan, size_t subgroup_axis, uint32_t workgroup);

// Reads the subgroup size that the kernel reported, and records it. Fails if that size is impossible.
bool vb_whole_lanes(struct vb_job *job, uint32_t *reported, struct vb_error *error);
