#include "benches/matmul/coop.h"
#include "benches/matmul/matmul.h"

enum { LAYOUT = VB_MATMUL_AXES, SUBGROUP, SUBGROUPS_M, SUBGROUPS_N, BLOCKS_M, BLOCKS_N, TILE_K, SIDES };

// shaders/matmul/coopmat.comp explains these.
struct tiling {
    uint32_t wy, wx, rm, rn, bk, sides;
};

// The first that suits the device and the case is used; the last suits all. A vendor of 0 is any.
// Here `bk` is in bytes.
static const struct {
    uint32_t vendor;
    struct tiling tiling;
    bool only_discrete;
} table[] = {
    {VB_VENDOR_NVIDIA, {2, 2, 4, 4, 64, 2}}, // 128 x 128, 128 sums an invocation
    {VB_VENDOR_AMD, {4, 2, 2, 4, 64, 1}},    // 128 x 128, 64 sums: operands take twice NVIDIA's registers
    {VB_VENDOR_INTEL, {4, 4, 2, 2, 32, 2}, true}, // a matrix takes 8 of a subgroup's 128 registers
    {VB_VENDOR_INTEL, {4, 4, 1, 2, 32, 2}},       // Iris Xe emulates the product, which takes more
    {VB_VENDOR_NVIDIA, {2, 2, 2, 2, 64, 2}},
    {VB_VENDOR_AMD, {2, 2, 2, 2, 64, 2}},
    {0, {2, 2, 1, 2, 32, 1}},
};

struct kernel {
    struct vb_matrix_shape shape;
    uint32_t size, word; // bytes of an element, and elements of a load
    bool columns;
    struct tiling t;
};

static uint32_t tile_rows(const struct kernel *kernel) {
    return kernel->t.wy * kernel->t.rm * kernel->shape.m;
}

static uint32_t tile_columns(const struct kernel *kernel) {
    return kernel->t.wx * kernel->t.rn * kernel->shape.n;
}

static bool is_whole(const struct kernel *kernel, const struct vb_case *test) {
    return test->value[VB_MATMUL_M] % tile_rows(kernel) == 0 &&
           test->value[VB_MATMUL_N] % tile_columns(kernel) == 0 &&
           test->value[VB_MATMUL_K] % kernel->t.bk == 0;
}

static uint64_t shared_bytes(const struct kernel *kernel, const struct vb_case *test) {
    struct tiling t = kernel->t;
    uint64_t line = t.bk + kernel->word, columns = tile_columns(kernel);
    uint64_t elements =
        tile_rows(kernel) * line + (kernel->columns ? columns * line : t.bk * (columns + kernel->word));
    uint64_t edge = is_whole(kernel, test) ? 4 : (uint64_t)t.wy * t.wx * kernel->shape.m * kernel->shape.n;
    return elements * t.sides * kernel->size + edge * sizeof(float);
}

static struct tiling preferred_tiling(struct kernel kernel, const struct vb_case *test,
                                      const struct vb_caps *caps) {
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        if ((table[i].vendor && table[i].vendor != caps->vendor) ||
            (table[i].only_discrete && caps->type != VB_DISCRETE))
            continue;
        kernel.t = table[i].tiling;
        kernel.t.bk = VB_MAX(kernel.t.bk / kernel.size, kernel.shape.k);
        if (kernel.t.wy * kernel.t.wx * caps->min_subgroup_size <= caps->max_invocations &&
            shared_bytes(&kernel, test) <= caps->max_shared_bytes &&
            vb_matmul_fills_gpu(test, tile_rows(&kernel), tile_columns(&kernel)))
            break;
    }
    return kernel.t;
}

static void plan_coopmat(const struct vb_case *test, struct vb_plan *plan) {
    enum vb_type type = vb_matmul_type(test);
    struct vb_matrix_shape shape = vb_coop_shape(test, plan);
    struct kernel kernel = {
        .shape = shape, .size = (uint32_t)vb_type_size(type), .columns = test->value[LAYOUT]};
    uint32_t line = kernel.columns ? shape.k : VB_MIN(shape.k, shape.n);
    uint32_t word = kernel.word = VB_MIN(16 / kernel.size, line);
    struct tiling t = preferred_tiling(kernel, test, &plan->caps);
    kernel.t = t = (struct tiling){
        vb_plan_tune(plan, SUBGROUPS_M, t.wy), vb_plan_tune(plan, SUBGROUPS_N, t.wx),
        vb_plan_tune(plan, BLOCKS_M, t.rm),    vb_plan_tune(plan, BLOCKS_N, t.rn),
        vb_plan_tune(plan, TILE_K, t.bk),      vb_plan_tune(plan, SIDES, t.sides),
    };
    uint32_t subgroup = vb_coop_tune_subgroup(plan, SUBGROUP, t.wy * t.wx), threads = subgroup * t.wy * t.wx;
    if (t.bk % shape.k || threads % (t.bk / word) ||
        (!kernel.columns && threads % (tile_columns(&kernel) / word))) {
        vb_plan_skip(plan,
                     "the configuration is not valid: its tiles do not divide into products of %u terms "
                     "and among %u invocations",
                     shape.k, threads);
        return;
    }
    uint32_t fits = (is_whole(&kernel, test) ? 1U : 0) | (test->value[VB_MATMUL_K] % word ? 0 : 2U) |
                    (test->value[VB_MATMUL_N] % word ? 0 : 4U);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "matmul/coopmat TYPE=%s BYTES=%u", vb_type_variant(type),
                                 word * kernel.size),
        .constants = {threads, shape.m, shape.n, shape.k, t.wy, t.wx, t.rm, t.rn, t.bk, t.sides,
                      kernel.columns, fits},
        .subgroup_size = subgroup,
        .shared_bytes = shared_bytes(&kernel, test),
    };
    vb_matmul_plan(test, plan, program, tile_rows(&kernel), tile_columns(&kernel));
}

const struct vb_bench vb_matmul_coopmat = {
    .name = "matmul/coopmat",
    .revision = 1,
    .summary = "Matrix multiplication by portable cooperative matrices. A driver may emulate them.",
    .axes = {VB_COOP_TYPE,
             VB_MATMUL_SIZES,
             VB_MATMUL_LAYOUT,
             VB_COOP_SUBGROUP,
             {"subgroups_m", "subgroups down the tile", .min = 1, .max = 8, .tunable = true},
             {"subgroups_n", "subgroups across it", .min = 1, .max = 8, .tunable = true},
             {"blocks_m", "matrices down a subgroup's share", .min = 1, .max = 4, .tunable = true},
             {"blocks_n", "matrices across it", .min = 1, .max = 4, .tunable = true},
             {"tile_k", "terms in a shared-memory tile", .min = 8, .max = 128, .tunable = true},
             {"sides", "copies of the tiles; 2 saves a barrier", .min = 1, .max = 2, .tunable = true}},
    .defaults = VB_CHOICES("type=f16,i8," VB_MATMUL_SQUARE(64), VB_MATMUL_SQUARE(256),
                           "type=f16,i8," VB_MATMUL_SQUARE(1024), VB_MATMUL_SQUARE(4095),
                           "type=f16,i8,b=rows,columns," VB_MATMUL_SQUARE(4096),
                           "type=bf16,e4m3,b=columns," VB_MATMUL_SQUARE(4096)),
    .plan = plan_coopmat,
    VB_MATMUL_COMMON,
};
