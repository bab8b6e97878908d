#include "benches/matmul/tiled.h"

// The fields are named after the constants of shaders/matmul/tiled.comp and blocks.glsl.
struct tiling {
    uint32_t threads, wx, lx;     // invocations, clusters of 32 across the tile, and lanes across a cluster
    uint32_t rm, rn, bk;          // 4 x 4 blocks down and across an invocation's share, and terms in a tile
    uint32_t operands, last_tile; // 0 means the first choice
    uint32_t band, slices;        // the plan chooses these, and the table leaves them out
};

// The GPUs that have tilings of their own.
enum family { ANY, NVIDIA, AMD, RDNA, INTEL, ALCHEMIST };

enum { F32 = 1 << VB_F32, F16 = 1 << VB_F16, F64 = 1 << VB_F64, I8 = 1 << VB_I8, NOT_F64 = F32 | F16 | I8 };

// The first row that suits the device and the case is used. The last row for each type suits all.
static const struct {
    enum family family;
    unsigned types;
    struct tiling tiling;
} table[] = {
    {NVIDIA, NOT_F64, {128, 2, 8, 4, 2, 8}},                       // 128 x 128, 128 sums an invocation
    {NVIDIA, F64, {128, 2, 8, 4, 1, 8}},                           // 128 x 64, 64 double sums
    {RDNA, NOT_F64, {128, 2, 8, 4, 2, 8, 0, VB_LAST_TILE_PEELED}}, // 128 x 128, 128 sums
    {AMD, NOT_F64, {256, 2, 8, 2, 2, 16}}, // 128 x 128, 64 sums: GCN has fewer registers for its waves
    {ALCHEMIST, F32, {64, 1, 8, 2, 1, 0, VB_OPERANDS_DIRECT}}, // 64 x 32, 32 sums
    {INTEL, F64, {256, 2, 8, 1, 1, 16}},   // 64 x 64, 16 double sums: 32 spill on Battlemage
    {ANY, NOT_F64, {128, 2, 8, 2, 1, 16}}, // 64 x 64, 32 sums
    {ANY, F64, {128, 2, 8, 2, 1, 8}},      // 64 x 64, 32 double sums
    {ANY, NOT_F64, {64, 1, 8, 1, 1, 16}},  // 32 x 32, 16 sums
    {ANY, F64, {64, 1, 8, 1, 1, 8}},
};

// Vulkan does not name a GPU's generation, but its narrowest subgroups tell these apart.
static bool is_of_family(const struct vb_caps *caps, enum family family) {
    const bool belongs[] = {
        [ANY] = true,
        [NVIDIA] = caps->vendor == VB_VENDOR_NVIDIA,
        [AMD] = caps->vendor == VB_VENDOR_AMD,
        [RDNA] = caps->vendor == VB_VENDOR_AMD && caps->min_subgroup_size <= 32,
        [INTEL] = caps->vendor == VB_VENDOR_INTEL,
        [ALCHEMIST] =
            caps->vendor == VB_VENDOR_INTEL && caps->type == VB_DISCRETE && caps->min_subgroup_size == 8,
    };
    return belongs[family];
}

// Intel's narrowest subgroups leave each lane the most registers. RDNA3 issues both halves of a wave of 64
// at once; the generations before it, which have no matrix units, are faster with waves of 32.
static uint32_t preferred_subgroup(const struct vb_caps *caps) {
    if (!caps->has[VB_SUBGROUP_SIZE_CONTROL] || !caps->has[VB_FULL_SUBGROUPS] ||
        caps->min_subgroup_size == caps->max_subgroup_size)
        return 0;
    if (is_of_family(caps, RDNA) && caps->has[VB_COOPERATIVE_MATRIX])
        return caps->max_subgroup_size;
    return is_of_family(caps, RDNA) || is_of_family(caps, INTEL) ? caps->min_subgroup_size : 0;
}

static uint32_t tile_rows(struct tiling t) {
    return t.threads / t.wx / t.lx * t.rm * 4;
}

static uint32_t tile_columns(struct tiling t) {
    return t.wx * t.lx * t.rn * 4;
}

static uint64_t shared_bytes(struct tiling t, const struct vb_case *bench_case) {
    if (t.operands == VB_OPERANDS_DIRECT)
        return 0;
    return vb_type_size(vb_matmul_sum_type(bench_case)) * 2 * t.bk * (tile_rows(t) + 4 + tile_columns(t));
}

// Rows that are not whole quads would be loaded element by element, by every invocation that uses them. Also,
// a user who sets an axis that applies only to tiles in shared memory wants those tiles.
static bool suits_direct_loads(const struct vb_plan *plan) {
    const uint64_t *set = plan->config.value;
    if (set[VB_TILED_OPERANDS])
        return set[VB_TILED_OPERANDS] == VB_OPERANDS_DIRECT;
    return set[VB_MATMUL_K] % 4 == 0 && set[VB_MATMUL_N] % 4 == 0 && !set[VB_TILED_TILE_K] &&
           !set[VB_TILED_LAST_TILE];
}

static struct tiling preferred_tiling(const struct vb_plan *plan) {
    const struct vb_caps *caps = &plan->caps;
    struct tiling t = table[0].tiling;
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        if (!is_of_family(caps, table[i].family) ||
            !(table[i].types >> vb_matmul_problem(&plan->config).type & 1))
            continue;
        if (table[i].tiling.operands == VB_OPERANDS_DIRECT && !suits_direct_loads(plan))
            continue;
        t = table[i].tiling;
        if (t.threads <= caps->max_invocations && shared_bytes(t, &plan->config) <= caps->max_shared_bytes &&
            vb_matmul_fills_gpu(plan, tile_rows(t), tile_columns(t), true))
            break;
    }
    return t;
}

// Whether the invocations divide into whole clusters, and both tiles into whole loads for each of them.
static bool divides(struct tiling t, uint32_t word) {
    if (t.threads % (32 * t.wx) || 32 % t.lx)
        return false;
    if (t.operands == VB_OPERANDS_DIRECT)
        return true;
    if (t.bk % word || tile_columns(t) % word)
        return false;
    uint32_t words_a = t.bk / word, words_b = tile_columns(t) / word;
    return t.threads % (4 * words_a) == 0 && tile_rows(t) % (t.threads / words_a) == 0 &&
           t.threads % words_b == 0 && t.bk % (t.threads / words_b) == 0;
}

static struct vb_program direct_program(struct vb_plan *plan, struct tiling t) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    return (struct vb_program){
        .shader = vb_plan_shader(plan, "matmul/direct TYPE=%s", vb_type_variant(p.type)),
        .constants = {t.threads, t.wx, t.lx, t.rm, t.rn, p.k % 4 == 0, p.n % 4 == 0,
                      p.m % tile_rows(t) == 0 && p.n % tile_columns(t) == 0, t.band},
        .loop_iterations = vb_div_up(vb_div_up(p.k, 4), t.slices) + 1,
    };
}

static struct vb_program shared_program(struct vb_plan *plan, struct tiling t) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    uint64_t word = p.type == VB_F16 ? 8 : 4, pack = p.type == VB_I8 ? 4 : 1, step = t.bk * pack;
    if (p.type == VB_I8)
        vb_plan_require(plan, VB_INTEGER_DOT);
    bool whole = p.m % tile_rows(t) == 0 && p.n % tile_columns(t) == 0 && p.k % step == 0;
    return (struct vb_program){
        .shader = vb_plan_shader(plan, "matmul/tiled TYPE=%s", vb_type_variant(p.type)),
        .constants = {t.threads, t.wx, t.lx, t.rm, t.rn, t.bk, whole, p.k % (word * pack) == 0,
                      p.n % word == 0, t.slices > 1, t.operands == VB_OPERANDS_PREFETCHED,
                      t.last_tile == VB_LAST_TILE_PEELED, t.band},
        .shared_bytes = shared_bytes(t, &plan->config),
        // A driver may decline to unroll the loop over a tile's terms.
        .loop_iterations = vb_div_up(vb_div_up(p.k, step), t.slices) * (t.bk + 2),
    };
}

static void plan_tiles(struct vb_plan *plan) {
    struct tiling t = preferred_tiling(plan);
    t.threads = vb_plan_tune(plan, VB_TILED_WORKGROUP, t.threads);
    t.wx = vb_plan_tune(plan, VB_TILED_CLUSTERS_X, t.wx);
    t.lx = vb_plan_tune(plan, VB_TILED_LANES_X, t.lx);
    t.rm = vb_plan_tune(plan, VB_TILED_BLOCKS_M, t.rm);
    t.rn = vb_plan_tune(plan, VB_TILED_BLOCKS_N, t.rn);
    t.operands = vb_plan_tune(plan, VB_TILED_OPERANDS, VB_MAX(t.operands, VB_OPERANDS_SHARED));
    bool direct = t.operands == VB_OPERANDS_DIRECT;
    if (!direct) {
        t.bk = vb_plan_tune(plan, VB_TILED_TILE_K, t.bk);
        t.last_tile = vb_plan_tune(plan, VB_TILED_LAST_TILE, VB_MAX(t.last_tile, VB_LAST_TILE_LOOPED));
    }
    if (!divides(t, vb_matmul_problem(&plan->config).type == VB_F16 ? 8 : 4)) {
        vb_plan_skip(plan, VB_SKIP_CONFIG, "its tiles do not divide among %u invocations", t.threads);
        return;
    }
    vb_plan_tune(plan, VB_TILED_LANES_K, 1);
    // With no shared memory the caches do its job, and bands keep more of A and B in them.
    t.band = vb_plan_tune(plan, VB_TILED_BAND, direct ? 8 : 1);
    uint64_t slices = vb_matmul_slices(plan, tile_rows(t), tile_columns(t), t.threads);
    t.slices = vb_plan_tune(plan, VB_TILED_SPLIT_K, slices);
    struct vb_program program = direct ? direct_program(plan, t) : shared_program(plan, t);
    program.subgroup_size = vb_tiled_tune_subgroup(plan, t.threads, preferred_subgroup(&plan->caps));
    vb_matmul_plan(plan, program, tile_rows(t), tile_columns(t), t.slices);
}

static bool is_skinny(const uint64_t *set) {
    if (set[VB_TILED_LANES_K])
        return set[VB_TILED_LANES_K] > 1;
    // A user who sets an axis that applies only to the tiled kernel wants that kernel.
    return VB_MIN(set[VB_MATMUL_M], set[VB_MATMUL_N]) <= VB_SKINNY_WIDEST && !set[VB_TILED_CLUSTERS_X] &&
           !set[VB_TILED_BLOCKS_M] && !set[VB_TILED_BLOCKS_N] && !set[VB_TILED_TILE_K] &&
           !set[VB_TILED_OPERANDS] && !set[VB_TILED_LAST_TILE] && !set[VB_TILED_BAND];
}

static void plan_tiled(const struct vb_case *bench_case, struct vb_plan *plan) {
    if (is_skinny(bench_case->value))
        vb_skinny_plan(plan);
    else
        plan_tiles(plan);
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
             VB_MATMUL_SPLIT_K,
             VB_SUBGROUP_AXIS,
             {"operands",
              "from tiles in shared memory; the same, each a term ahead and across the barrier; or straight "
              "from the buffers",
              VB_CHOICES("default", "shared", "prefetched", "direct"), .tunable = true},
             {"last_tile", "of k: inside the loop, or after it, so that the loop tests nothing",
              VB_CHOICES("default", "looped", "peeled"), .tunable = true},
             {"band", "tiles of C that workgroups go down before they go across", .min = 1, .max = 32,
              .tunable = true}},
    .defaults = VB_CHOICES(SQUARE("f32,f16,f64,i8", 64), SQUARE("f32", 128), SQUARE("f32", 255),
                           SQUARE("f32,f16,f64,i8", 256), SQUARE("f32,f16,f64", 512),
                           SQUARE("f32,f16,f64,i8", 1024), SQUARE("f32,f16,f64", 2048), SQUARE("f32", 4095),
                           SQUARE("f32,f16,f64,i8", 4096), SQUARE("f32", 8192), "m=1024,n=1,k=1024",
                           "m=8192,n=1,k=8192", "m=1,n=8192,k=8192", "m=128,n=128,k=32768"),
    .plan = plan_tiled,
    .fill = vb_matmul_fill,
    VB_MATMUL_COMMON,
    // It sums f16 in f32, on the f32 units.
    .traits.ceilings = VB_CEILINGS({"matmul/tiled/type=f64,*", "alu/fma/type=f64,*"},
                                   {"matmul/tiled/type=i8,*", "alu/dot/type=i8,*"},
                                   {"matmul/tiled/*", "alu/fma/type=f32,*"}),
    .summary_sweeps = VB_SWEEPS({"type=f32", "m,n,k", "64,128,256,512,1024,2048,4096"}),
    .traits.headlines =
        VB_HEADLINES({"matmul/*/type=f32,*", "f32 matmul", .position = 90,
                      .ceiling = "of the f32 multiply-add peak", .low_share = 0.25, .full_work = 16e9},
                     {"matmul/tiled/type=f16,*", "f16 matmul", .position = 100,
                      .ceiling = "of the f32 multiply-add peak", .low_share = 0.2, .full_work = 16e9},
                     {"matmul/*/type=f64,*", "f64 matmul", .position = 110,
                      .ceiling = "of the f64 multiply-add peak", .full_work = 16e9}),
    .traits.charts = VB_CHARTS(
        {.cases = "matmul/tiled/type=f32,m=*,n=*,k=*",
         .name = "matmul",
         .position = 10,
         .title = "Matmul rate by size",
         .caption =
             "Small products cannot fill a device. A whisker is the interquartile range of the rounds.",
         .heading = "Tiled f32 matmul, n x n",
         .along = "m,n,k",
         .x_label = "n (rows and columns)",
         .y_label = "Rate (FLOP/s)",
         .even_only = true}),
};
