// A job's arrays on the device, held as an application would hold them: in one allocation, with no guards,
// and mapped where the device shares cached memory with the host.
#pragma once

#include "harness/context.h"

enum { VB_ARRAY_A, VB_ARRAY_B, VB_ARRAY_C, VB_ARRAYS };

// The size of each, on the host as on the device.
uint64_t vb_arrays_size(const struct vb_plan *plan);

// Makes the one descriptor set, which outlives the arrays. vb_workload_destroy frees it.
bool vb_arrays_prepare(struct vb_workload *workload, struct vb_error *error);

// Creates the workload's buffers, and points the set at them. Free them even if this fails.
bool vb_arrays_allocate(struct vb_workload *workload, struct vb_error *error);
void vb_arrays_free(struct vb_workload *workload);
