// A job's arrays on the device, held as an application would hold them: in one allocation, with no guards,
// and mapped where the device shares cached memory with the host.
#pragma once

#include "harness/context.h"

enum { VB_ARRAY_A, VB_ARRAY_B, VB_ARRAY_C, VB_ARRAYS };

// Returns the size of one array, which is the same on the host and on the device.
uint64_t vb_arrays_size(const struct vb_plan *plan);

// Creates the workload's buffers and binds them. Its descriptor sets must already exist, and they outlive the
// arrays. Free the arrays even if this fails.
bool vb_arrays_allocate(struct vb_workload *workload, struct vb_error *error);
void vb_arrays_free(struct vb_workload *workload);
