// shaders/alu/coopmat.comp describes the sums. A step is 32 terms whatever the driver's shape, so that a
// case is the same work on every device.
#include "benches/matmul/coop.h"
#include "shaders/alu/chains.h"

#include <math.h>

enum { TYPE, N, STEPS, SUBGROUP, SUBGROUPS, BLOCKS, UNROLL };
enum { INPUT, OUTPUT };
enum { STEP_TERMS = 32 };

static double work(const struct vb_case *bench_case) {
    return 2.0 * STEP_TERMS * (double)bench_case->value[N] * (double)bench_case->value[STEPS];
}

// Returns how many sums one subgroup holds. Every subgroup works out the same ones.
static uint64_t share_of(const struct vb_plan *plan, struct vb_matrix_shape shape) {
    return 2 * plan->config.value[BLOCKS] * shape.m * shape.n;
}

static uint32_t products_of(const struct vb_case *bench_case, struct vb_matrix_shape shape) {
    return (uint32_t)bench_case->value[STEPS] * STEP_TERMS / shape.k;
}

static void plan_coopmat(const struct vb_case *bench_case, struct vb_plan *plan) {
    enum vb_type type = vb_type_chosen(bench_case, TYPE);
    struct vb_matrix_shape shape = vb_coop_shape(plan);
    if (STEP_TERMS % shape.k)
        vb_plan_skip(plan, "the device lacks a shape that divides a step", "its products have %u terms",
                     shape.k);
    // Each exact product adds 2 or -2 to a sum.
    if (vb_type_is_fp8(type) && products_of(bench_case, shape) >= 1U << VB_FP8_SUM_BITS)
        vb_plan_skip(plan, "the case cannot be checked", "fp8 sums of so many steps need not be exact");
    uint32_t subgroups = vb_plan_tune(plan, SUBGROUPS, 4);
    uint32_t subgroup = vb_coop_tune_subgroup(plan, SUBGROUP, subgroups);
    uint32_t blocks = vb_plan_tune(plan, BLOCKS, plan->caps.vendor == VB_VENDOR_INTEL ? 1 : 4);
    // Unrolling repeats a product within one loop iteration, and a driver that emulates it could work it out
    // once.
    uint32_t unroll = vb_plan_tune(plan, UNROLL, plan->caps.type == VB_DISCRETE ? 4 : 1);
    vb_plan_buffer(plan, VB_INPUT, (uint64_t)(2 * shape.m + blocks * shape.n) * shape.k, vb_type_size(type));
    vb_plan_buffer(plan, VB_OUTPUT, bench_case->value[N], sizeof(float));
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "alu/coopmat TYPE=%s", vb_type_variant(type)),
        .constants = {subgroup * subgroups, shape.m, shape.n, shape.k, subgroups, blocks, unroll},
        .subgroup_size = subgroup,
        .shared_bytes = sizeof(float) * subgroups * shape.m * shape.n,
    };
    struct vb_chain_push push = {.n = (uint32_t)bench_case->value[N],
                                 .steps = products_of(bench_case, shape)};
    uint64_t groups = vb_div_up(push.n, subgroups * share_of(plan, shape));
    vb_plan_kernel(plan, program, groups, &push, sizeof push);
    plan->reference_size = share_of(plan, shape) * sizeof(double);
    plan->exact_pass = type != VB_I8; // the timed pass of i8 is exact already
}

// An fp8 sum of ordinary inputs would soon be so large that its terms fall below its last bit. These two make
// the `count` lines such that it stays small, and so exact, while every product still moves it.

// A line of B is all 1 or all -1. A line of A has two more of one sign than of the other.
static void balance_exact_lines(enum vb_type type, void *lines, uint64_t count,
                                struct vb_matrix_shape shape) {
    for (uint64_t line = 0; line < count; line++) {
        double sign = vb_number_get(type, lines, line * shape.k);
        for (uint64_t d = 0; d < shape.k; d++)
            vb_number_set(type, lines, line * shape.k + d,
                          line < 2 * shape.m && d % 2 && d > 1 ? -sign : sign);
    }
}

// The second A undoes the first, except in the first term, which is 2^-8 in both and so counts the products.
static void balance_random_lines(enum vb_type type, void *lines, uint64_t count,
                                 struct vb_matrix_shape shape) {
    const uint64_t size = (uint64_t)shape.m * shape.k;
    for (uint64_t at = 0; at < count * shape.k; at += shape.k)
        vb_number_set(type, lines, at, copysign(0x1p-4, vb_number_get(type, lines, at)));
    for (uint64_t at = 0; at < size; at++)
        vb_number_set(type, lines, size + at, (at % shape.k ? -1 : 1) * vb_number_get(type, lines, at));
}

static void fill(struct vb_job *job) {
    enum vb_type type = vb_type_chosen(job->bench_case, TYPE);
    struct vb_matrix_shape shape = job->plan->caps.subgroup_matrix[job->bench_case->value[TYPE]];
    void *lines = job->data[INPUT];
    uint64_t random = job->seed, m = shape.m, n = shape.n, k = shape.k;
    uint64_t count = job->plan->buffers[INPUT].size / vb_type_size(type) / k;
    vb_numbers_fill(type, lines, count * k, job->exact, &random);
    if (job->exact)
        vb_numbers_suit_matrix_units(type, lines, count * k, STEP_TERMS * job->bench_case->value[STEPS]);
    if (vb_type_is_fp8(type) && job->exact)
        balance_exact_lines(type, lines, count, shape);
    else if (vb_type_is_fp8(type))
        balance_random_lines(type, lines, count, shape);
    uint32_t products = products_of(job->bench_case, shape);
    const uint32_t turns[2] = {(products + 1) / 2, products / 2}; // with the A it starts with, and the other
    double *sums = job->reference;
    for (uint64_t i = 0; i < share_of(job->plan, shape); i++) {
        uint64_t matrix = i / (m * n), column = 2 * m + matrix / 2 * n + i % n;
        for (uint64_t turn = 0; turn < 2; turn++) {
            uint64_t row = (matrix + turn) % 2 * m + i / n % m;
            for (uint64_t d = 0; d < k; d++)
                sums[i] += turns[turn] * vb_number_get(type, lines, row * k + d) *
                           vb_number_get(type, lines, column * k + d);
        }
    }
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const struct vb_case *bench_case = job->bench_case;
    enum vb_type type = vb_type_chosen(bench_case, TYPE) == VB_I8 ? VB_I32 : VB_F32;
    const double *sums = job->reference;
    uint64_t share = job->plan->reference_size / sizeof *sums;
    // Each term is off by at most an ulp of the running sum, which is never two steps beyond the last.
    bool exact = job->exact || type == VB_I32 || vb_type_is_fp8(vb_type_chosen(bench_case, TYPE));
    double error_share = exact ? 0 : VB_EPSILON * STEP_TERMS * (double)bench_case->value[STEPS];
    const void *output = job->data[OUTPUT];
    for (uint64_t i = 0; i < bench_case->value[N];
         i = vb_numbers_skip_repeats(type, output, bench_case->value[N], share, i + 1)) {
        double found = vb_number_get(type, output, i), expected = sums[i % share];
        if (!vb_close(found, expected, error_share * (fabs(expected) + 2 * STEP_TERMS)))
            return vb_wrong(error, "sum %" PRIu64 " is %.9g, not %.9g", i, found, expected);
    }
    return true;
}

const struct vb_bench vb_alu_coopmat = {
    .name = "alu/coopmat",
    .revision = 1,
    .summary = "The peak of cooperative-matrix products, with no loads. A driver may emulate them.",
    .check = "Every sum: exactly on small integers, then within a rounding bound on the random data that is "
             "timed. The sums of i8 and fp8 are exact on that data too.",
    // Up to 4096 steps, f32 holds the exact sums.
    .axes = {VB_COOP_TYPE,
             {"n", "independent sums", .min = 1, .max = VB_GIB, .initial = 4096, .safe = 4096},
             {"steps", "of 32 terms, for each sum", .min = 1, .max = 4096, .initial = 64},
             VB_COOP_SUBGROUP,
             {"subgroups", "in a workgroup", .min = 1, .max = 16, .tunable = true},
             {"blocks", "pairs of matrices that a subgroup sums", .min = 1, .max = 8, .tunable = true},
             {"unroll", "products a turn of the loop", .min = 1, .max = 16, .tunable = true}},
    .defaults = VB_CHOICES("type=f16,i8,n=4Ki,64Ki,1Mi,16Mi,steps=1024", "type=bf16,e4m3,n=16Mi,steps=1024"),
    .work_unit = "FLOP",
    .work_formula = "64 * n * steps: 32 multiplications and 32 additions a step",
    .work = work,
    .plan = plan_coopmat,
    .fill = fill,
    .verify = verify,
    .summary_sweeps = VB_SWEEPS({"type=f16,steps=1024", "n", "4Ki,64Ki,1Mi,16Mi"}),
    .traits.headlines =
        VB_HEADLINES({"alu/coopmat/type=f16,*", "f16 coopmat peak", .position = 85, .full_work = 64e9}),
};
