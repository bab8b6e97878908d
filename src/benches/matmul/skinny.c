// The kernel of matmul/tiled for a matrix times a few vectors. shaders/matmul/skinny.comp explains it.
#include "benches/matmul/tiled.h"

enum {
    BLOCK = 4,   // an invocation's most rows and columns, and its terms at a step
    WARP = 32,   // lanes whose loads a GPU merges
    ACROSS = 16, // lanes across a wide C: 256 bytes of floats
    // With four loads each in flight, these hide the latency of memory.
    INVOCATIONS_A_UNIT = 1024,
    // A split costs a second dispatch, which takes about as long as this many steps.
    STEPS_WORTH_SPLITTING = 16,
    LEAST_STEPS = 4, // of a slice
};

static uint32_t preferred_lanes_k(struct vb_matmul_problem p, const struct vb_caps *caps, uint32_t lanes,
                                  uint64_t blocks) {
    // Two rows of blocks in one workgroup read B once.
    if (p.m > BLOCK && p.m <= VB_SKINNY_WIDEST)
        lanes /= 2;
    // Each doubling adds a barrier, which is expensive on a CPU.
    if (caps->type == VB_SOFTWARE)
        lanes = VB_MIN(lanes, caps->subgroup_size);
    while (lanes > WARP && vb_mul(blocks, lanes / 2) >= INVOCATIONS_A_UNIT * vb_matmul_units(caps))
        lanes /= 2;
    while ((uint64_t)lanes / 2 * BLOCK >= p.k)
        lanes /= 2;
    return VB_MAX(lanes, 2);
}

static uint64_t preferred_slices(const struct vb_caps *caps, uint64_t invocations, uint64_t steps) {
    uint64_t enough = INVOCATIONS_A_UNIT * vb_matmul_units(caps);
    if (caps->type == VB_SOFTWARE || steps < STEPS_WORTH_SPLITTING || invocations >= enough)
        return 1;
    return VB_MIN(VB_MIN(enough / invocations, steps / LEAST_STEPS), VB_MATMUL_MAX_SLICES);
}

void vb_skinny_plan(struct vb_plan *plan) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    uint64_t blocks = vb_div_up(p.m, BLOCK) * vb_div_up(p.n, BLOCK);
    uint32_t threads = vb_plan_tune_workgroup(plan, VB_TILED_WORKGROUP, 128), lx = 1;
    while (lx < ACROSS && (uint64_t)lx * BLOCK < p.n &&
           2 * plan->config.value[VB_TILED_LANES_K] * lx <= threads)
        lx *= 2;
    lx = vb_plan_tune(plan, VB_TILED_LANES_X, lx);
    uint32_t lk =
        vb_plan_tune(plan, VB_TILED_LANES_K, preferred_lanes_k(p, &plan->caps, threads / lx, blocks));
    if (threads % (lx * lk)) {
        vb_plan_skip(plan, VB_SKIP_CONFIG, "%u x %u lanes do not divide %u invocations", lx, lk, threads);
        return;
    }
    uint64_t steps = vb_div_up(p.k, (uint64_t)lk * BLOCK);
    uint32_t slices =
        vb_plan_tune(plan, VB_TILED_SPLIT_K, preferred_slices(&plan->caps, vb_mul(blocks, lk), steps));
    uint32_t rows = (uint32_t)VB_MIN(p.m, BLOCK), columns = (uint32_t)VB_MIN(p.n, BLOCK);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "matmul/skinny TYPE=%s", vb_type_variant(p.type)),
        .constants = {threads, lx, lk, rows, columns, p.k % BLOCK == 0, p.n % BLOCK == 0},
        .subgroup_size = vb_tiled_tune_subgroup(plan, threads, 0),
        .shared_bytes = vb_type_size(vb_matmul_sum_type(&plan->config)) * rows * columns * threads,
        // A driver may decline to unroll the loop that joins the lanes' sums, which has at most 10 levels.
        .loop_iterations = vb_div_up(steps, slices) + 12,
    };
    vb_matmul_plan(plan, program, threads / lx / lk * rows, lx * BLOCK, slices);
}
