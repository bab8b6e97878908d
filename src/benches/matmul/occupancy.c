#include "benches/matmul/occupancy.h"

// A split k aims at this many invocations on each unit, in slices long enough to pay for storing and adding
// their sums.
enum { INVOCATIONS_A_UNIT = 256, LEAST_SLICE = 256 };

uint64_t vb_matmul_units(const struct vb_caps *caps) {
    return caps->compute_units ? caps->compute_units : 128;
}

// Only a k much longer than C's shorter side is split, so never a square's. offload/matmul relies on that:
// it has no scratch buffer.
static uint64_t most_slices(const struct vb_plan *plan) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    if (plan->caps.type == VB_SOFTWARE || p.k < 4 * VB_MAX(VB_MIN(p.m, p.n), LEAST_SLICE))
        return 1;
    return VB_MIN(p.k / LEAST_SLICE, VB_MATMUL_MAX_SLICES);
}

bool vb_matmul_fills_gpu(const struct vb_plan *plan, uint32_t rows, uint32_t columns, bool may_split) {
    uint64_t tiles = plan->config.value[VB_MATMUL_M] / rows * (plan->config.value[VB_MATMUL_N] / columns);
    // Count only half of the possible slices, since the shortest slices spend the most on storing their sums.
    uint64_t slices = may_split ? vb_div_up(most_slices(plan), 2) : 1;
    return vb_mul(tiles, slices) >= vb_matmul_units(&plan->caps);
}

uint64_t vb_matmul_slices(const struct vb_plan *plan, uint32_t rows, uint32_t columns, uint32_t threads) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    uint64_t tiles = vb_div_up(p.m, rows) * vb_div_up(p.n, columns);
    uint64_t wanted = INVOCATIONS_A_UNIT * vb_matmul_units(&plan->caps) / VB_MAX(vb_mul(tiles, threads), 1);
    return VB_MIN(VB_MAX(wanted, 1), most_slices(plan));
}
