#include "benches/matmul/matmul.h"

enum { WORKGROUP = VB_MATMUL_AXES, CLUSTERS_X, LANES_X, BLOCKS_M, BLOCKS_N, TILE_K };

// shaders/matmul/tiled.comp explains these.
struct tiling {
    uint32_t threads, wx, lx, rm, rn, bk;
};

// Fewer workgroups than this leave much of a large GPU idle, so a smaller tile is taken instead.
enum { ENOUGH_WORKGROUPS = 128 };

// The first that suits the device and the case is used; the last suits all. A vendor of 0 is any.
static const struct {
    uint32_t vendor;
    bool f64;
    struct tiling tiling;
} table[] = {
    {VB_VENDOR_NVIDIA, false, {128, 2, 8, 4, 2, 8}}, // 128 x 128, 128 sums an invocation
    {VB_VENDOR_AMD, false, {256, 2, 8, 2, 2, 16}},   // 128 x 128, 64 sums
    {VB_VENDOR_NVIDIA, true, {128, 2, 8, 4, 1, 8}},  // 128 x 64, 64 double sums
    {VB_VENDOR_INTEL, false, {256, 2, 8, 1, 1, 32}}, // 64 x 64, 16 sums: SIMD16 leaves a lane 64 registers
    {0, false, {128, 2, 8, 2, 1, 16}},               // 64 x 64, 32 sums
    {0, true, {128, 2, 8, 2, 1, 8}},                 // 64 x 64, 32 double sums
    {0, false, {64, 1, 8, 1, 1, 16}},                // 32 x 32, 16 sums
    {0, true, {64, 1, 8, 1, 1, 8}},
};

static uint32_t tile_rows(struct tiling t) {
    return t.threads / t.wx / t.lx * t.rm * 4;
}

static uint32_t tile_columns(struct tiling t) {
    return t.wx * t.lx * t.rn * 4;
}

static uint64_t shared_bytes(struct tiling t, const struct vb_case *test) {
    return vb_type_size(vb_matmul_sum_type(test)) * 2 * t.bk * (tile_rows(t) + 4 + tile_columns(t));
}

static struct tiling preferred_tiling(const struct vb_case *test, const struct vb_caps *caps) {
    uint64_t m = test->value[VB_MATMUL_M], n = test->value[VB_MATMUL_N];
    struct tiling t = table[0].tiling;
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        if ((table[i].vendor && table[i].vendor != caps->vendor) ||
            table[i].f64 != (test->value[VB_MATMUL_TYPE] == VB_F64))
            continue;
        t = table[i].tiling;
        if (t.threads <= caps->max_invocations && shared_bytes(t, test) <= caps->max_shared_bytes &&
            (m / tile_rows(t)) * (n / tile_columns(t)) >= ENOUGH_WORKGROUPS)
            break;
    }
    return t;
}

// Whether the invocations divide into whole clusters, and both tiles into whole loads for each of them.
static bool divides(struct tiling t, uint32_t word) {
    if (t.threads % (32 * t.wx) || 32 % t.lx || t.bk % word || tile_columns(t) % word)
        return false;
    uint32_t words_a = t.bk / word, words_b = tile_columns(t) / word;
    return t.threads % (4 * words_a) == 0 && tile_rows(t) % (t.threads / words_a) == 0 &&
           t.threads % words_b == 0 && t.bk % (t.threads / words_b) == 0;
}

static void plan_tiled(const struct vb_case *test, struct vb_plan *plan) {
    enum vb_type type = (enum vb_type)test->value[VB_MATMUL_TYPE];
    uint64_t m = test->value[VB_MATMUL_M], n = test->value[VB_MATMUL_N], k = test->value[VB_MATMUL_K];
    struct tiling t = preferred_tiling(test, &plan->caps);
    t = (struct tiling){
        vb_plan_tune(plan, WORKGROUP, t.threads), vb_plan_tune(plan, CLUSTERS_X, t.wx),
        vb_plan_tune(plan, LANES_X, t.lx),        vb_plan_tune(plan, BLOCKS_M, t.rm),
        vb_plan_tune(plan, BLOCKS_N, t.rn),       vb_plan_tune(plan, TILE_K, t.bk),
    };
    uint32_t word = type == VB_F16 ? 8 : 4;
    if (!divides(t, word)) {
        vb_plan_skip(plan, "the configuration is not valid: its tiles do not divide among %u invocations",
                     t.threads);
        return;
    }
    bool whole = m % tile_rows(t) == 0 && n % tile_columns(t) == 0 && k % t.bk == 0;
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "matmul/tiled TYPE=%s", vb_type_variant(type)),
        .constants = {t.threads, t.wx, t.lx, t.rm, t.rn, t.bk, whole, k % word == 0, n % word == 0},
        .shared_bytes = shared_bytes(t, test),
        // A driver may decline to unroll the loop over a tile's terms.
        .loop_iterations = vb_div_up(k, t.bk) * (t.bk + 2),
    };
    vb_matmul_plan(test, plan, program, tile_rows(t), tile_columns(t));
}

#define SQUARE(types, size) "type=" types "," VB_MATMUL_SQUARE(size)

const struct vb_bench vb_matmul_tiled = {
    .name = "matmul/tiled",
    .revision = 1,
    .summary = "Matrix multiplication with shared-memory and register tiles, 16-byte loads and prefetch.",
    .axes = {{"type", "of A and B; f16 is summed and stored as f32", VB_CHOICES("f32", "f16", "f64")},
             VB_MATMUL_SIZES,
             {"workgroup", "invocations, in clusters of 32", .min = 32, .max = 1024, .tunable = true},
             {"clusters_x", "clusters across the tile", .min = 1, .max = 32, .tunable = true},
             {"lanes_x", "invocations across a cluster", .min = 1, .max = 32, .tunable = true},
             {"blocks_m", "4 x 4 blocks down an invocation's share", .min = 1, .max = 4, .tunable = true},
             {"blocks_n", "4 x 4 blocks across it", .min = 1, .max = 4, .tunable = true},
             {"tile_k", "terms in a shared-memory tile", .min = 4, .max = 64, .tunable = true}},
    .defaults = VB_CHOICES(SQUARE("f32,f16,f64", 64), SQUARE("f32", 128), SQUARE("f32", 255),
                           SQUARE("f32,f16,f64", 256), SQUARE("f32", 512), SQUARE("f32,f16,f64", 1024),
                           SQUARE("f32", 2048), SQUARE("f32", 4095), SQUARE("f32,f16,f64", 4096),
                           SQUARE("f32", 8192), "m=1024,n=1,k=1024", "m=8192,n=1,k=8192"),
    .plan = plan_tiled,
    VB_MATMUL_COMMON,
};
