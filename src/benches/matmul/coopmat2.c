#include "benches/matmul/coop.h"

enum { LAYOUT = VB_MATMUL_AXES, SUMS, WORKGROUP, TILE_M, TILE_N, TILE_K, UNROLL };

// The first row that gives enough workgroups is used, or else the last.
static const struct { uint32_t threads, m, n; } table[] = {{256, 128, 256}, {256, 128, 128}, {128, 64, 64}};

static void check_granule(struct vb_plan *plan, uint32_t threads, struct vb_matrix_shape tile) {
    struct vb_matrix_shape granule = {0};
    for (uint32_t i = 0; i < VB_MATRIX_WORKGROUPS; i++)
        if (threads == 1U << i)
            granule = plan->caps.workgroup_matrix[vb_coop_matrix_type(&plan->config)][i];
    if (!granule.m)
        vb_plan_skip(plan, "the device lacks workgroup matrices of this type",
                     "it lists none for %u invocations", threads);
    else if (tile.m % granule.m || tile.n % granule.n || tile.k % granule.k)
        vb_plan_skip(plan, VB_SKIP_CONFIG, "its tile is no multiple of %u x %u x %u", granule.m, granule.n,
                     granule.k);
}

static void plan_coopmat2(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_coop_require(plan);
    vb_plan_require(plan, VB_MATRIX_WORKGROUP_SCOPE);
    vb_plan_require(plan, VB_MATRIX_FLEXIBLE);
    vb_plan_require(plan, VB_MATRIX_TENSORS);
    vb_plan_require(plan, VB_SPIRV_1_6);
    vb_coop_matmul_check_terms(plan);
    size_t row = 0;
    while (row + 1 < VB_COUNT(table) && !vb_matmul_fills_gpu(plan, table[row].m, table[row].n, false))
        row++;
    uint32_t threads = vb_plan_tune_workgroup(plan, WORKGROUP, table[row].threads);
    struct vb_matrix_shape tile = {vb_plan_tune(plan, TILE_M, table[row].m),
                                   vb_plan_tune(plan, TILE_N, table[row].n), vb_plan_tune(plan, TILE_K, 64)};
    check_granule(plan, threads, tile);
    struct vb_matmul_problem p = vb_matmul_problem(bench_case);
    uint32_t unroll = vb_plan_tune(plan, UNROLL, p.k / 4 >= tile.k ? 4 : 1);
    bool clamp = p.m % tile.m || p.n % tile.n || p.k % ((uint64_t)tile.k * unroll);
    struct vb_program program = {
        .shader =
            vb_plan_shader(plan, "matmul/coopmat2 %s CLAMP=%d", vb_coop_variant(bench_case).text, clamp),
        .constants = {threads, tile.m, tile.n, tile.k, unroll, (uint32_t)bench_case->value[LAYOUT],
                      (uint32_t)p.m, (uint32_t)p.n, (uint32_t)p.k},
    };
    vb_matmul_plan(plan, program, tile.m, tile.n, 1);
}

const struct vb_bench vb_matmul_coopmat2 = {
    .name = "matmul/coopmat2",
    .revision = 1,
    .summary = "Vendor-specific: matrix multiplication by NVIDIA's VK_NV_cooperative_matrix2.",
    // Every device with the extension allows dimensions of 256.
    .axes = {VB_COOP_TYPE,
             VB_MATMUL_SIZES,
             VB_MATMUL_LAYOUT,
             VB_COOP_SUMS,
             {"workgroup", "invocations", .min = 32, .max = 1024, .tunable = true},
             {"tile_m", "rows of a workgroup's matrix", .min = 16, .max = 256, .tunable = true},
             {"tile_n", "its columns", .min = 16, .max = 256, .tunable = true},
             {"tile_k", "terms in one product", .min = 16, .max = 256, .tunable = true},
             {"unroll", "products a turn of the loop", .min = 1, .max = 8, .tunable = true}},
    .defaults = VB_CHOICES(VB_MATMUL_SQUARE(1024), VB_MATMUL_SQUARE(4095), VB_MATMUL_SQUARE(4096),
                           "type=f16,i8,b=columns," VB_MATMUL_SQUARE(4096)),
    .is_valid = vb_coop_is_valid,
    .plan = plan_coopmat2,
    .fill = vb_coop_matmul_fill,
    VB_MATMUL_COMMON,
    .vendor_specific = true,
};
