// What the kernels of matmul/tiled share.
#pragma once

#include "benches/matmul/occupancy.h"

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

// A kernel as it was configured: each workgroup sums a tile of C over one of the slices of k.
struct vb_tiled_kernel {
    struct vb_program program;
    uint32_t rows, columns, slices;
};

// Whether C has so few rows or columns that a square tile would be mostly empty.
bool vb_skinny_suits(const struct vb_case *bench_case);

// Chooses the tunable axes that are not set. Leaves a reason to skip in the plan if they are not valid.
struct vb_tiled_kernel vb_skinny_kernel(const struct vb_case *bench_case, struct vb_plan *plan);

// Chooses the subgroup size to require: the user's, or else `preferred`. 0 leaves it to the driver.
static inline uint32_t vb_tiled_tune_subgroup(struct vb_plan *plan, uint32_t threads, uint32_t preferred) {
    if (!vb_plan_tune(plan, VB_TILED_SUBGROUP, preferred))
        return 0;
    return vb_plan_tune_subgroup(plan, VB_TILED_SUBGROUP, threads);
}
