#include "benches/matmul/tiled.h"

#include "shaders/matmul/matmul.h"

// shaders/matmul/tiled.comp explains these.
struct tiling {
    uint32_t threads, wx, lx, rm, rn, bk;
};

// A split k aims at this many invocations, in slices long enough to pay for storing and adding their sums.
enum { ENOUGH_INVOCATIONS = 32 * 1024, LEAST_SLICE = 256 };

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
    {VB_VENDOR_INTEL, true, {256, 2, 8, 1, 1, 16}},  // 64 x 64, 16 double sums: 32 spill on Battlemage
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

// Only a k much longer than C's shorter side is split, so never a square's. offload/matmul relies on that:
// it has no scratch buffer.
static uint64_t most_slices(const struct vb_case *test, const struct vb_caps *caps) {
    uint64_t m = test->value[VB_MATMUL_M], n = test->value[VB_MATMUL_N], k = test->value[VB_MATMUL_K];
    if (caps->type == VB_SOFTWARE || k < 4 * VB_MAX(VB_MIN(m, n), LEAST_SLICE))
        return 1;
    return VB_MIN(k / LEAST_SLICE, VB_TILED_MAX_SLICES);
}

static struct tiling preferred_tiling(const struct vb_case *test, const struct vb_caps *caps) {
    uint64_t m = test->value[VB_MATMUL_M], n = test->value[VB_MATMUL_N];
    // Half of what it could be, since the shortest slices spend the most on storing their sums.
    uint64_t slices = vb_div_up(most_slices(test, caps), 2);
    struct tiling t = table[0].tiling;
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        if ((table[i].vendor && table[i].vendor != caps->vendor) ||
            table[i].f64 != (vb_matmul_type(test) == VB_F64))
            continue;
        t = table[i].tiling;
        if (t.threads <= caps->max_invocations && shared_bytes(t, test) <= caps->max_shared_bytes &&
            (m / tile_rows(t)) * (n / tile_columns(t)) * slices >= VB_MATMUL_ENOUGH_GROUPS)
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

static struct vb_tiled_kernel tile_kernel(const struct vb_case *test, struct vb_plan *plan) {
    enum vb_type type = vb_matmul_type(test);
    uint64_t m = test->value[VB_MATMUL_M], n = test->value[VB_MATMUL_N], k = test->value[VB_MATMUL_K];
    struct tiling t = preferred_tiling(test, &plan->caps);
    t = (struct tiling){
        vb_plan_tune(plan, VB_TILED_WORKGROUP, t.threads), vb_plan_tune(plan, VB_TILED_CLUSTERS_X, t.wx),
        vb_plan_tune(plan, VB_TILED_LANES_X, t.lx),        vb_plan_tune(plan, VB_TILED_BLOCKS_M, t.rm),
        vb_plan_tune(plan, VB_TILED_BLOCKS_N, t.rn),       vb_plan_tune(plan, VB_TILED_TILE_K, t.bk),
    };
    uint32_t word = type == VB_F16 ? 8 : 4;
    if (!divides(t, word)) {
        vb_plan_skip(plan, "the configuration is not valid: its tiles do not divide among %u invocations",
                     t.threads);
        return (struct vb_tiled_kernel){0};
    }
    vb_plan_tune(plan, VB_TILED_LANES_K, 1);
    uint64_t invocations = vb_mul(vb_div_up(m, tile_rows(t)) * vb_div_up(n, tile_columns(t)), t.threads);
    uint32_t slices =
        vb_plan_tune(plan, VB_TILED_SPLIT_K,
                     VB_MIN(VB_MAX(ENOUGH_INVOCATIONS / invocations, 1), most_slices(test, &plan->caps)));
    uint64_t pack = type == VB_I8 ? 4 : 1, step = t.bk * pack;
    if (type == VB_I8)
        vb_plan_require(plan, VB_INTEGER_DOT);
    bool whole = m % tile_rows(t) == 0 && n % tile_columns(t) == 0 && k % step == 0;
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "matmul/tiled TYPE=%s", vb_type_variant(type)),
        .constants = {t.threads, t.wx, t.lx, t.rm, t.rn, t.bk, whole, k % (word * pack) == 0, n % word == 0,
                      slices > 1},
        .shared_bytes = shared_bytes(t, test),
        // A driver may decline to unroll the loop over a tile's terms.
        .loop_iterations = vb_div_up(vb_div_up(k, step), slices) * (t.bk + 2),
    };
    return (struct vb_tiled_kernel){program, tile_rows(t), tile_columns(t), slices};
}

// Repeats the plan's one dispatch for each slice, into a scratch buffer, and adds a pass that joins them in
// C.
static void split(const struct vb_case *test, struct vb_plan *plan, uint32_t slices) {
    enum { THREADS = 128 };
    enum vb_type type = vb_matmul_type(test);
    struct vb_matmul_push push = {.m = (uint32_t)test->value[VB_MATMUL_M],
                                  .n = (uint32_t)test->value[VB_MATMUL_N]};
    uint32_t scratch = vb_plan_buffer(plan, VB_SCRATCH, slices, plan->buffers[VB_MATMUL_C].size);
    plan->body.list[0].groups[2] = slices;
    plan->body.list[0].buffers[VB_MATMUL_C] = scratch;
    struct vb_program join = {
        .shader = vb_plan_shader(plan, "matmul/tiled_join TYPE=%s",
                                 vb_type_variant(type == VB_F16 ? VB_F32 : type)),
        .constants = {THREADS, slices},
    };
    vb_plan_dispatch(plan, &plan->body,
                     (struct vb_dispatch){vb_plan_program(plan, join),
                                          vb_div_up((uint64_t)push.m * push.n, THREADS),
                                          VB_BIND(scratch, VB_MATMUL_C), VB_PUSH(push)});
}

static bool is_skinny(const struct vb_case *test, const struct vb_plan *plan) {
    const uint64_t *set = plan->config.value;
    if (set[VB_TILED_LANES_K])
        return set[VB_TILED_LANES_K] > 1;
    // Whoever sets an axis that only tiles have means tiles.
    return vb_skinny_suits(test) && !set[VB_TILED_CLUSTERS_X] && !set[VB_TILED_BLOCKS_M] &&
           !set[VB_TILED_BLOCKS_N] && !set[VB_TILED_TILE_K];
}

static void plan_tiled(const struct vb_case *test, struct vb_plan *plan) {
    struct vb_tiled_kernel kernel =
        is_skinny(test, plan) ? vb_skinny_kernel(test, plan) : tile_kernel(test, plan);
    if (!kernel.slices)
        return;
    vb_matmul_plan(test, plan, kernel.program, kernel.rows, kernel.columns);
    if (kernel.slices > 1 && !plan->skip[0])
        split(test, plan, kernel.slices);
}

#define SQUARE(types, size) "type=" types "," VB_MATMUL_SQUARE(size)

const struct vb_bench vb_matmul_tiled = {
    .name = "matmul/tiled",
    .revision = 1,
    .summary = "Matrix multiplication with shared-memory and register tiles, 16-byte loads and prefetch.",
    .axes = {{"type", "of A and B; f16 is summed and stored as f32, and i8 as i32",
              VB_CHOICES("f32", "f16", "f64", "i8")},
             VB_MATMUL_SIZES,
             {"workgroup", "invocations, in clusters of 32", .min = 32, .max = 1024, .tunable = true},
             {"clusters_x", "clusters across the tile", .min = 1, .max = 32, .tunable = true},
             {"lanes_x", "invocations across a cluster, or across a skinny workgroup", .min = 1, .max = 32,
              .tunable = true},
             {"blocks_m", "4 x 4 blocks down an invocation's share", .min = 1, .max = 4, .tunable = true},
             {"blocks_n", "4 x 4 blocks across it", .min = 1, .max = 4, .tunable = true},
             {"tile_k", "terms in a shared-memory tile; for i8, fours of terms", .min = 4, .max = 64,
              .tunable = true},
             {"lanes_k", "invocations that share a sum: 1 for tiles, more for the skinny kernel", .min = 1,
              .max = 1024, .tunable = true},
             {"split_k", "workgroups that share a sum; a second pass joins them", .min = 1,
              .max = VB_TILED_MAX_SLICES, .tunable = true}},
    .defaults = VB_CHOICES(SQUARE("f32,f16,f64,i8", 64), SQUARE("f32", 128), SQUARE("f32", 255),
                           SQUARE("f32,f16,f64", 256), SQUARE("f32", 512), SQUARE("f32,f16,f64,i8", 1024),
                           SQUARE("f32", 2048), SQUARE("f32", 4095), SQUARE("f32,f16,f64,i8", 4096),
                           SQUARE("f32", 8192), "m=1024,n=1,k=1024", "m=8192,n=1,k=8192", "m=1,n=8192,k=8192",
                           "m=128,n=128,k=32768"),
    .plan = plan_tiled,
    VB_MATMUL_COMMON,
};
