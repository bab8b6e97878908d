// shaders/alu/coopmat.comp describes the sums. A step is 32 terms whatever the driver's shape, so that a
// case is the same work on every device.
#include "benches/matmul/coop.h"
#include "shaders/alu/chains.h"

#include <math.h>

enum { TYPE, N, STEPS, SUMS, SUBGROUP, SUBGROUPS, BLOCKS, UNROLL };
enum { INPUT, OUTPUT };
enum { STEP_TERMS = 32, MOST_EMULATED_PRODUCTS = 24 };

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

static enum vb_type sum_type(const struct vb_case *bench_case) {
    if (vb_has_f16_sums(bench_case))
        return VB_F16;
    return vb_type_chosen(bench_case, TYPE) == VB_I8 ? VB_I32 : VB_F32;
}

// Returns how many lines of k elements the input has.
static uint64_t lines_of(const struct vb_plan *plan, struct vb_matrix_shape shape) {
    return 2 * (uint64_t)shape.m + plan->config.value[BLOCKS] * shape.n;
}

static void check_steps(struct vb_plan *plan, struct vb_matrix_shape shape) {
    uint32_t products = products_of(&plan->config, shape);
    // Each exact product adds 2 or -2 to a sum.
    if (vb_type_is_fp8(vb_type_chosen(&plan->config, TYPE)) && products >= 1U << VB_FP8_SUM_BITS)
        vb_plan_skip(plan, "the case cannot be checked", "fp8 sums of so many steps need not be exact");
    // An f16 sum stays within a quarter of the products of zero. During a product it may stray by half of the
    // terms, which are at most 7 x 7.
    if (vb_has_f16_sums(&plan->config) && products / 4 + 7 * 7 * shape.k / 2 >= 2U << VB_F16_SUM_BITS)
        vb_plan_skip(plan, "the case cannot be checked", "f16 sums of so many steps need not be exact");
}

static void plan_coopmat(const struct vb_case *bench_case, struct vb_plan *plan) {
    enum vb_type type = vb_type_chosen(bench_case, TYPE);
    struct vb_matrix_shape shape = vb_coop_shape(plan);
    if (STEP_TERMS % shape.k)
        vb_plan_skip(plan, "the device lacks a shape that divides a step", "its products have %u terms",
                     shape.k);
    check_steps(plan, shape);
    uint32_t subgroups = vb_plan_tune(plan, SUBGROUPS, 4);
    uint32_t subgroup = vb_coop_tune_subgroup(plan, SUBGROUP, subgroups);
    uint32_t blocks = vb_plan_tune(plan, BLOCKS, plan->caps.vendor == VB_VENDOR_INTEL ? 1 : 4);
    // Unrolling repeats a product within one loop iteration, and a driver that emulates it could work it out
    // once.
    uint32_t unroll = vb_plan_tune(plan, UNROLL, plan->caps.type == VB_DISCRETE ? 4 : 1);
    bool f16_sums = vb_has_f16_sums(bench_case);
    // lavapipe compiles within the first dispatch, and so slowly that a longer shader would pass for a hang.
    if (f16_sums && plan->caps.type == VB_SOFTWARE && 2 * blocks * (unroll + 1) > MOST_EMULATED_PRODUCTS)
        vb_plan_skip(plan, VB_SKIP_CONFIG, "a software driver takes too long to compile over %d products",
                     MOST_EMULATED_PRODUCTS);
    size_t sum_size = vb_type_size(sum_type(bench_case));
    uint64_t starts = f16_sums ? share_of(plan, shape) : 0;
    vb_plan_buffer(plan, VB_INPUT, lines_of(plan, shape) * shape.k + starts, vb_type_size(type));
    vb_plan_buffer(plan, VB_OUTPUT, bench_case->value[N], sum_size);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "alu/coopmat %s", vb_coop_variant(bench_case).text),
        .constants = {subgroup * subgroups, shape.m, shape.n, shape.k, subgroups, blocks, unroll},
        .subgroup_size = subgroup,
        .shared_bytes = sum_size * subgroups * shape.m * shape.n,
    };
    struct vb_chain_push push = {.n = (uint32_t)bench_case->value[N],
                                 .steps = products_of(bench_case, shape)};
    uint64_t groups = vb_div_up(push.n, subgroups * share_of(plan, shape));
    vb_plan_kernel(plan, program, groups, &push, sizeof push);
    plan->reference_size = share_of(plan, shape) * sizeof(double);
    plan->exact_pass = type != VB_I8 && !f16_sums; // their timed passes are exact already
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

// An f16 holds whole numbers only up to 2048, and every product must still move a sum. So a line of B is the
// same backwards, and a line of A the same with the opposite sign, and their terms cancel. The exceptions are
// the first and the last. Up to the lines' signs, those add 1 + 1 with the first A, and 1 - 2 with the
// second.
static void balance_f16_lines(void *lines, uint64_t count, struct vb_matrix_shape shape) {
    const uint64_t m = shape.m, k = shape.k;
    for (uint64_t line = 0; line < count; line++) {
        bool in_a = line < 2 * m, in_second_a = in_a && line >= m;
        double sign = copysign(1, vb_number_get(VB_F16, lines, (in_second_a ? line - m : line) * k));
        vb_number_set(VB_F16, lines, line * k, sign);
        vb_number_set(VB_F16, lines, line * k + k - 1, in_second_a ? -2 * sign : sign);
        for (uint64_t d = 1; d < k / 2; d++)
            vb_number_set(VB_F16, lines, line * k + k - 1 - d,
                          (in_a ? -1 : 1) * vb_number_get(VB_F16, lines, line * k + d));
    }
}

static struct vb_matrix_shape shape_of(const struct vb_job *job) {
    return job->plan->caps.subgroup_matrix[vb_coop_matrix_type(job->bench_case)];
}

static void fill_lines(struct vb_job *job) {
    struct vb_matrix_shape shape = shape_of(job);
    enum vb_type type = vb_type_chosen(job->bench_case, TYPE);
    void *lines = job->data[INPUT];
    uint64_t random = job->seed, count = lines_of(job->plan, shape);
    bool f16_sums = vb_has_f16_sums(job->bench_case);
    vb_numbers_fill(type, lines, count * shape.k, job->exact || f16_sums, &random);
    if (f16_sums)
        balance_f16_lines(lines, count, shape);
    else if (vb_type_is_fp8(type) && job->exact)
        balance_exact_lines(type, lines, count, shape);
    else if (vb_type_is_fp8(type))
        balance_random_lines(type, lines, count, shape);
    else if (job->exact)
        vb_numbers_suit_matrix_units(type, lines, count * shape.k,
                                     STEP_TERMS * job->bench_case->value[STEPS]);
}

// Each f16 sum starts as far on one side of zero as it will end on the other, which doubles its range. `sums`
// holds what each will gain, and receives where it ends.
static void start_f16_sums(struct vb_job *job, struct vb_matrix_shape shape, double *sums) {
    uint64_t first = lines_of(job->plan, shape) * shape.k;
    for (uint64_t i = 0; i < share_of(job->plan, shape); i++) {
        double start = -trunc(sums[i] / 2);
        vb_number_set(VB_F16, job->data[INPUT], first + i, start);
        sums[i] += start;
    }
}

static void fill(struct vb_job *job) {
    enum vb_type type = vb_type_chosen(job->bench_case, TYPE);
    struct vb_matrix_shape shape = shape_of(job);
    const void *lines = job->data[INPUT];
    const uint64_t m = shape.m, n = shape.n, k = shape.k;
    fill_lines(job);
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
    if (vb_has_f16_sums(job->bench_case))
        start_f16_sums(job, shape, sums);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const struct vb_case *bench_case = job->bench_case;
    enum vb_type type = sum_type(bench_case);
    const double *sums = job->reference;
    uint64_t share = job->plan->reference_size / sizeof *sums;
    // Each term is off by at most an ulp of the running sum, which is never two steps beyond the last.
    bool exact = job->exact || type == VB_I32 || vb_type_is_fp8(vb_type_chosen(bench_case, TYPE));
    double error_share = exact ? 0 : VB_EPSILON * STEP_TERMS * (double)bench_case->value[STEPS];
    const void *output = job->data[OUTPUT];
    for (uint64_t i = 0; i < bench_case->value[N];
         i = vb_numbers_skip_repeats(type, output, bench_case->value[N], share, i + 1)) {
        double found = vb_number_get(type, output, i), expected = sums[i % share];
        // f16 sums are whole numbers, but for a trace that RDNA3 leaves where terms cancel.
        double tolerance = type == VB_F16 ? 0.25 : error_share * (fabs(expected) + 2 * STEP_TERMS);
        if (!vb_close(found, expected, tolerance))
            return vb_wrong(error, "sum %" PRIu64 " is %.9g, not %.9g", i, found, expected);
    }
    return true;
}

const struct vb_bench vb_alu_coopmat = {
    .name = "alu/coopmat",
    .revision = 1,
    .summary = "The peak of cooperative-matrix products, with no loads. A driver may emulate them.",
    .check = "Every sum: exactly on small integers, then within a rounding bound on the random data that is "
             "timed. The sums of i8 and fp8 are exact on that data too. f16 sums are timed on small "
             "integers, whose terms nearly cancel.",
    // Up to 4096 steps, f32 holds the exact sums.
    .axes = {VB_COOP_TYPE,
             {"n", "independent sums", .min = 1, .max = VB_GIB, .initial = 4096, .safe = 4096},
             {"steps", "of 32 terms, for each sum", .min = 1, .max = 4096, .initial = 64},
             VB_COOP_SUMS,
             VB_COOP_SUBGROUP,
             {"subgroups", "in a workgroup", .min = 1, .max = 16, .tunable = true},
             {"blocks", "pairs of matrices that a subgroup sums", .min = 1, .max = 8, .tunable = true},
             {"unroll", "products a turn of the loop", .min = 1, .max = 16, .tunable = true}},
    .defaults = VB_CHOICES("type=f16,i8,n=4Ki,64Ki,1Mi,16Mi,steps=1024", "type=bf16,e4m3,n=16Mi,steps=1024",
                           "sums=f16,n=16Mi,steps=1024"),
    .is_valid = vb_coop_is_valid,
    .work_unit = "FLOP",
    .work_formula = "64 * n * steps: 32 multiplications and 32 additions a step",
    .work = work,
    .plan = plan_coopmat,
    .fill = fill,
    .verify = verify,
    .summary_sweeps = VB_SWEEPS({"type=f16,steps=1024", "n", "4Ki,64Ki,1Mi,16Mi"}),
    .traits.headlines =
        VB_HEADLINES({"alu/coopmat/type=f16,sums=,*", "f16 coopmat peak", .position = 85, .full_work = 64e9}),
};
