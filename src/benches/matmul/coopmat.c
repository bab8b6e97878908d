#include "benches/matmul/coop.h"

enum {
    LAYOUT = VB_MATMUL_AXES,
    SUMS,
    SUBGROUP,
    SUBGROUPS_M,
    SUBGROUPS_N,
    BLOCKS_M,
    BLOCKS_N,
    TILE_K,
    SIDES,
    SPLIT_K
};

// The fields are named after the constants of shaders/matmul/coopmat.comp.
struct coopmat_tiling {
    uint32_t wy, wx;    // subgroups down and across the tile
    uint32_t rm, rn;    // matrices down and across a subgroup's share
    uint32_t bk, sides; // terms in a shared-memory tile, and copies of that tile
    bool widest;        // its subgroups are the device's widest, and not its narrowest
};

// The first row that suits the device and the case is used, and the last suits all. Vendor 0 means any.
// Here `bk` is in bytes.
static const struct {
    uint32_t vendor;
    struct coopmat_tiling tiling;
    bool only_discrete;
} table[] = {
    {VB_VENDOR_NVIDIA, {2, 2, 4, 4, 64, 2}},      // 128 x 128, 128 sums an invocation
    {VB_VENDOR_AMD, {2, 2, 4, 4, 64, 1, true}},   // 128 x 128; a wave of 64 has 64 x 64, in 64 registers
    {VB_VENDOR_INTEL, {4, 4, 2, 2, 32, 2}, true}, // a matrix takes 8 of a subgroup's 128 registers
    {VB_VENDOR_INTEL, {4, 4, 1, 2, 32, 2}},       // Iris Xe emulates the product, which takes more
    {VB_VENDOR_NVIDIA, {2, 2, 2, 2, 64, 2}},
    {VB_VENDOR_AMD, {2, 2, 2, 2, 64, 2}},
    {0, {2, 2, 1, 2, 32, 1}},
};

struct coopmat_kernel {
    struct vb_matmul_problem p;
    struct vb_matrix_shape shape;
    uint32_t size, sum_size; // bytes of an element of A or B, and of C
    uint32_t word_a, word_b; // elements of a load
    bool columns;
    struct coopmat_tiling t;
};

static uint32_t subgroup_size(struct coopmat_tiling t, const struct vb_caps *caps) {
    return t.widest ? caps->max_subgroup_size : caps->min_subgroup_size;
}

static uint32_t tile_rows(const struct coopmat_kernel *kernel) {
    return kernel->t.wy * kernel->t.rm * kernel->shape.m;
}

static uint32_t tile_columns(const struct coopmat_kernel *kernel) {
    return kernel->t.wx * kernel->t.rn * kernel->shape.n;
}

static bool is_whole(const struct coopmat_kernel *kernel) {
    struct vb_matmul_problem p = kernel->p;
    return p.m % tile_rows(kernel) == 0 && p.n % tile_columns(kernel) == 0 && p.k % kernel->t.bk == 0;
}

static uint64_t shared_bytes(const struct coopmat_kernel *kernel) {
    struct coopmat_tiling t = kernel->t;
    uint64_t line = t.bk + kernel->word_a, columns = tile_columns(kernel);
    uint64_t elements =
        tile_rows(kernel) * line + (kernel->columns ? columns * line : t.bk * (columns + kernel->word_b));
    uint64_t edge_sums = (uint64_t)t.wy * t.wx * kernel->shape.m * kernel->shape.n;
    return elements * t.sides * kernel->size + (is_whole(kernel) ? 16 : edge_sums * kernel->sum_size);
}

static struct coopmat_tiling preferred_tiling(struct coopmat_kernel kernel, const struct vb_plan *plan) {
    const struct vb_caps *caps = &plan->caps;
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        if ((table[i].vendor && table[i].vendor != caps->vendor) ||
            (table[i].only_discrete && caps->type != VB_DISCRETE))
            continue;
        kernel.t = table[i].tiling;
        kernel.t.bk = VB_MAX(kernel.t.bk / kernel.size, kernel.shape.k);
        if (kernel.t.wy * kernel.t.wx * subgroup_size(kernel.t, caps) <= caps->max_invocations &&
            shared_bytes(&kernel) <= caps->max_shared_bytes &&
            vb_matmul_fills_gpu(plan, tile_rows(&kernel), tile_columns(&kernel), true))
            break;
    }
    return kernel.t;
}

static void plan_coopmat(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_matmul_problem p = vb_matmul_problem(bench_case);
    struct vb_matrix_shape shape = vb_coop_shape(plan);
    struct coopmat_kernel kernel = {p, shape, .size = (uint32_t)vb_type_size(p.type),
                                    .sum_size = (uint32_t)vb_type_size(vb_matmul_sum_type(bench_case)),
                                    .columns = bench_case->value[LAYOUT]};
    vb_coop_matmul_check_terms(plan);
    // VUID-RuntimeSpirv-OpCooperativeMatrixLoadKHR-08986 aligns a matrix to one of its lines, up to 16 bytes.
    kernel.word_a = VB_MIN(16 / kernel.size, shape.k);
    kernel.word_b = kernel.columns ? kernel.word_a : VB_MIN(16 / kernel.size, shape.n);
    struct coopmat_tiling t = preferred_tiling(kernel, plan);
    vb_plan_tune(plan, SUBGROUP, subgroup_size(t, &plan->caps));
    kernel.t = t = (struct coopmat_tiling){
        vb_plan_tune(plan, SUBGROUPS_M, t.wy), vb_plan_tune(plan, SUBGROUPS_N, t.wx),
        vb_plan_tune(plan, BLOCKS_M, t.rm),    vb_plan_tune(plan, BLOCKS_N, t.rn),
        vb_plan_tune(plan, TILE_K, t.bk),      vb_plan_tune(plan, SIDES, t.sides),
    };
    uint32_t subgroup = vb_coop_tune_subgroup(plan, SUBGROUP, t.wy * t.wx), threads = subgroup * t.wy * t.wx;
    uint32_t rows = tile_rows(&kernel), columns = tile_columns(&kernel);
    if (t.bk % shape.k || threads % (t.bk / kernel.word_a) ||
        (!kernel.columns && threads % (columns / kernel.word_b))) {
        vb_plan_skip(plan, VB_SKIP_CONFIG,
                     "its tiles do not divide into products of %u terms and among %u invocations", shape.k,
                     threads);
        return;
    }
    // These are the bits of the shader's constant FITS.
    uint32_t fits =
        (is_whole(&kernel) ? 1U : 0) | (p.k % kernel.word_a ? 0 : 2U) | (p.n % kernel.word_b ? 0 : 4U);
    uint32_t slices = vb_plan_tune(plan, SPLIT_K, vb_matmul_slices(plan, rows, columns, threads));
    struct vb_program program = {
        .shader =
            vb_plan_shader(plan, "matmul/coopmat %s BYTES_A=%u BYTES_B=%u", vb_coop_variant(bench_case).text,
                           kernel.word_a * kernel.size, kernel.word_b * kernel.size),
        .constants = {threads, shape.m, shape.n, shape.k, t.wy, t.wx, t.rm, t.rn, t.bk, t.sides,
                      kernel.columns, fits, slices > 1},
        .subgroup_size = subgroup,
        .shared_bytes = shared_bytes(&kernel),
    };
    vb_matmul_plan(plan, program, rows, columns, slices);
}

const struct vb_bench vb_matmul_coopmat = {
    .name = "matmul/coopmat",
    .revision = 1,
    .summary = "Matrix multiplication by portable cooperative matrices. A driver may emulate them.",
    .axes = {VB_COOP_TYPE,
             VB_MATMUL_SIZES,
             VB_MATMUL_LAYOUT,
             VB_COOP_SUMS,
             VB_COOP_SUBGROUP,
             {"subgroups_m", "subgroups down the tile", .min = 1, .max = 8, .tunable = true},
             {"subgroups_n", "subgroups across it", .min = 1, .max = 8, .tunable = true},
             {"blocks_m", "matrices down a subgroup's share", .min = 1, .max = 4, .tunable = true},
             {"blocks_n", "matrices across it", .min = 1, .max = 4, .tunable = true},
             {"tile_k", "terms in a shared-memory tile", .min = 8, .max = 128, .tunable = true},
             {"sides", "copies of the tiles; 2 saves a barrier", .min = 1, .max = 2, .tunable = true},
             VB_MATMUL_SPLIT_K},
    .defaults = VB_CHOICES("type=f16,i8," VB_MATMUL_SQUARE(64), "type=f16,i8," VB_MATMUL_SQUARE(256),
                           "type=f16,i8," VB_MATMUL_SQUARE(512), "type=f16,i8," VB_MATMUL_SQUARE(1024),
                           "type=f16,i8," VB_MATMUL_SQUARE(2048), VB_MATMUL_SQUARE(4095),
                           "type=f16,i8,b=rows,columns," VB_MATMUL_SQUARE(4096),
                           "type=bf16,e4m3,b=columns," VB_MATMUL_SQUARE(4096), "m=128,n=128,k=32768",
                           "b=columns,sums=f16," VB_MATMUL_SQUARE(4096)),
    .is_valid = vb_coop_is_valid,
    .plan = plan_coopmat,
    .fill = vb_coop_matmul_fill,
    VB_MATMUL_COMMON,
    // These serve matmul/coopmat2 too.
    .traits.ceilings = VB_CEILINGS({"matmul/coopmat*/type=f16,sums=,*", "alu/coopmat/type=f16,sums=,*"},
                                   {"matmul/coopmat*/type=f16,sums=f16,*", "alu/coopmat/type=f16,sums=f16,*"},
                                   {"matmul/coopmat*/type=i8,*", "alu/coopmat/type=i8,*"},
                                   {"matmul/coopmat*/type=bf16,*", "alu/coopmat/type=bf16,*"},
                                   {"matmul/coopmat*/type=e4m3,*", "alu/coopmat/type=e4m3,*"},
                                   {"matmul/coopmat*/type=e5m2,*", "alu/coopmat/type=e5m2,*"}),
    .summary_sweeps = VB_SWEEPS({"type=f16", "m,n,k", "64,256,512,1024,2048,4096"}),
    .traits.headlines =
        VB_HEADLINES({"matmul/coopmat/type=f16,sums=,*", "f16 coopmat matmul", .position = 120,
                      .ceiling = "of the f16 cooperative-matrix peak", .low_share = 0.2, .full_work = 128e9},
                     {"matmul/coopmat/type=i8,*", "i8 coopmat matmul", .position = 130,
                      .ceiling = "of the i8 cooperative-matrix peak", .full_work = 128e9}),
};
