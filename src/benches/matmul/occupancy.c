#include "benches/matmul/occupancy.h"

#include "shaders/matmul/matmul.h"

// A split k aims at this many invocations on each unit, in slices long enough to pay for storing and adding
// their sums.
enum { INVOCATIONS_A_UNIT = 256, LEAST_SLICE = 256 };

uint64_t vb_matmul_units(const struct vb_caps *caps) {
    return caps->compute_units ? caps->compute_units : 128;
}

// Only a k much longer than C's shorter side is split, so never a square's. offload/matmul relies on that:
// it has no scratch buffer.
static uint64_t most_slices(const struct vb_case *bench_case, const struct vb_caps *caps) {
    struct vb_matmul_problem p = vb_matmul_problem(bench_case);
    if (caps->type == VB_SOFTWARE || p.k < 4 * VB_MAX(VB_MIN(p.m, p.n), LEAST_SLICE))
        return 1;
    return VB_MIN(p.k / LEAST_SLICE, VB_MATMUL_MAX_SLICES);
}

bool vb_matmul_fills_gpu(const struct vb_case *bench_case, const struct vb_caps *caps, uint32_t tile_rows,
                         uint32_t tile_columns, bool may_split) {
    uint64_t tiles =
        bench_case->value[VB_MATMUL_M] / tile_rows * (bench_case->value[VB_MATMUL_N] / tile_columns);
    // Count only half of the possible slices, since the shortest slices spend the most on storing their sums.
    uint64_t slices = may_split ? vb_div_up(most_slices(bench_case, caps), 2) : 1;
    return vb_mul(tiles, slices) >= vb_matmul_units(caps);
}

uint64_t vb_matmul_preferred_slices(const struct vb_case *bench_case, const struct vb_caps *caps,
                                    uint32_t tile_rows, uint32_t tile_columns, uint32_t threads) {
    uint64_t tiles = vb_div_up(bench_case->value[VB_MATMUL_M], tile_rows) *
                     vb_div_up(bench_case->value[VB_MATMUL_N], tile_columns);
    uint64_t wanted = INVOCATIONS_A_UNIT * vb_matmul_units(caps) / VB_MAX(vb_mul(tiles, threads), 1);
    return VB_MIN(VB_MAX(wanted, 1), most_slices(bench_case, caps));
}

void vb_matmul_split(const struct vb_case *bench_case, struct vb_plan *plan, uint32_t slices) {
    enum { THREADS = 128 };
    if (slices == 1 || plan->skip.code)
        return;
    enum vb_type sums = vb_matmul_sum_type(bench_case);
    struct vb_matmul_push push = {.m = (uint32_t)bench_case->value[VB_MATMUL_M],
                                  .n = (uint32_t)bench_case->value[VB_MATMUL_N]};
    uint32_t scratch = vb_plan_buffer(plan, VB_SCRATCH, slices, plan->buffers[VB_MATMUL_C].size);
    plan->iteration.list[0].groups[2] = slices;
    plan->iteration.list[0].buffers[VB_MATMUL_C] = scratch;
    struct vb_program join = {
        .shader =
            vb_plan_shader(plan, "matmul/tiled_join TYPE=%s", vb_type_variant(sums == VB_I32 ? VB_I8 : sums)),
        .constants = {THREADS, slices},
    };
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){vb_plan_program(plan, join),
                                          vb_div_up((uint64_t)push.m * push.n, THREADS),
                                          VB_BIND(scratch, VB_MATMUL_C), VB_PUSH(push)});
}
