// Gives every compute unit work, by smaller tiles of C, and by splitting k among several workgroups.
#pragma once

#include "benches/matmul/matmul.h"

// Returns the device's number of compute units, or that of a large GPU where Vulkan does not tell.
uint64_t vb_matmul_units(const struct vb_caps *caps);

// Whether tiles of this size give every unit a workgroup. With `may_split`, slices of k count too.
bool vb_matmul_fills_gpu(const struct vb_plan *plan, uint32_t rows, uint32_t columns, bool may_split);

// Returns how many slices of k suit tiles of this size, each summed by a workgroup of `threads`.
uint64_t vb_matmul_slices(const struct vb_plan *plan, uint32_t rows, uint32_t columns, uint32_t threads);
