// What the two kernels of matmul/tiled share.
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
    VB_TILED_SPLIT_K
};

enum { VB_TILED_MAX_SLICES = 256 };

// A kernel as it was configured: each workgroup sums a tile of C over one of the slices of k.
struct vb_tiled_kernel {
    struct vb_program program;
    uint32_t rows, columns, slices;
};

// Whether C has so few rows or columns that a square tile would be mostly empty.
bool vb_skinny_suits(const struct vb_case *test);

// Chooses the tunable axes that are not set. Leaves a reason to skip in the plan if they are not valid.
struct vb_tiled_kernel vb_skinny_kernel(const struct vb_case *test, struct vb_plan *plan);
