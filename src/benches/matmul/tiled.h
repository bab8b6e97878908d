// What the kernels of matmul/tiled share.
#pragma once

#include "benches/matmul/matmul.h"

enum {
    VB_TILED_WORKGROUP = VB_MATMUL_AXES,
    VB_TILED_CLUSTERS_X,
    VB_TILED_LANES_X,
    VB_TILED_BLOCKS_M,
    VB_TILED_BLOCKS_N,
    VB_TILED_TILE_K,
    VB_TILED_LANES_K,
    VB_TILED_SPLIT_K,
    VB_TILED_SUBGROUP,
    VB_TILED_OPERANDS,
    VB_TILED_LAST_TILE,
    VB_TILED_BAND,
};

// The choices of two of those axes. 0 leaves it to the plan.
enum { VB_OPERANDS_SHARED = 1, VB_OPERANDS_PREFETCHED, VB_OPERANDS_DIRECT };
enum { VB_LAST_TILE_LOOPED = 1, VB_LAST_TILE_PEELED };

// A C with no more rows, or no more columns, than this would leave a square tile mostly empty.
enum { VB_SKINNY_WIDEST = 8 };

// Plans the kernel for such a C.
void vb_skinny_plan(struct vb_plan *plan);

// Chooses the subgroup size to require: the user's, or else `preferred`. 0 leaves it to the driver.
static inline uint32_t vb_tiled_tune_subgroup(struct vb_plan *plan, uint32_t threads, uint32_t preferred) {
    if (!vb_plan_tune(plan, VB_TILED_SUBGROUP, preferred))
        return 0;
    return vb_plan_tune_subgroup(plan, VB_TILED_SUBGROUP, threads);
}
