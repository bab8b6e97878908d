// Gives every compute unit work, by smaller tiles of C, and by splitting k among several workgroups.
#pragma once

#include "benches/matmul/matmul.h"

// Returns the device's number of compute units, or that of a large GPU where Vulkan does not tell.
uint64_t vb_matmul_units(const struct vb_caps *caps);

// Whether tiles of this size give every unit a workgroup. With `may_split`, slices of k count too.
bool vb_matmul_fills_gpu(const struct vb_case *bench_case, const struct vb_caps *caps, uint32_t tile_rows,
                         uint32_t tile_columns, bool may_split);

// Returns how many slices of k suit tiles of this size, each summed by a workgroup of `threads`.
uint64_t vb_matmul_preferred_slices(const struct vb_case *bench_case, const struct vb_caps *caps,
                                    uint32_t tile_rows, uint32_t tile_columns, uint32_t threads);

// Call this after vb_matmul_plan. It repeats the plan's one dispatch for each slice, into a scratch buffer,
// and adds a pass that joins them in C. With one slice it does nothing.
void vb_matmul_split(const struct vb_case *bench_case, struct vb_plan *plan, uint32_t slices);
