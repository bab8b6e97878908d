#include "benches/matmul/matmul.h"

enum { WORKGROUP = VB_MATMUL_AXES };

static void plan_naive(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, 256);
    // The tile is narrower for a narrow C, so that lanes are not left idle.
    uint32_t columns = VB_MIN(32, workgroup);
    while (columns / 2 >= bench_case->value[VB_MATMUL_N])
        columns /= 2;
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "matmul/naive"),
        .constants = {workgroup, columns},
        .loop_iterations = bench_case->value[VB_MATMUL_K] + 1,
    };
    vb_matmul_plan(plan, program, workgroup / columns, columns, 1);
}

const struct vb_bench vb_matmul_naive = {
    .name = "matmul/naive",
    .revision = 1,
    .summary = "Matrix multiplication as first written: one invocation an element, straight from memory.",
    .axes = {{"type", "of the elements", VB_CHOICES("f32")}, VB_MATMUL_SIZES, VB_WORKGROUP_AXIS},
    .defaults =
        VB_CHOICES(VB_MATMUL_SQUARE(64), VB_MATMUL_SQUARE(128), VB_MATMUL_SQUARE(255), VB_MATMUL_SQUARE(256),
                   VB_MATMUL_SQUARE(512), VB_MATMUL_SQUARE(1024), VB_MATMUL_SQUARE(2048),
                   VB_MATMUL_SQUARE(4096), VB_MATMUL_SQUARE(8192), "m=1024,n=1,k=1024", "m=8192,n=1,k=8192"),
    .plan = plan_naive,
    .fill = vb_matmul_fill,
    VB_MATMUL_COMMON,
    .traits.ceilings = VB_CEILINGS({"matmul/naive/*", "alu/fma/type=f32,*"}),
};
