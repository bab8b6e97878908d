// Checking C = A B costs only as much as reading it: for a random vector r, C r must equal A (B r).
#include "benches/matmul/matmul.h"

#include "plan/case.h"
#include "shaders/matmul/matmul.h"

#include <math.h>

enum { SAMPLES = 64 };

struct reference {
    struct {
        uint64_t row, column;
        double value;
    } samples[SAMPLES];
    double vectors[]; // r (n elements), B r (k), A B r (m)
};

struct vb_matmul_problem vb_matmul_problem(const struct vb_case *bench_case) {
    const uint64_t *value = bench_case->value;
    if (vb_bench_axis_count(bench_case->bench) == 1)
        return (struct vb_matmul_problem){VB_F32, value[0], value[0], value[0]};
    return (struct vb_matmul_problem){vb_type_chosen(bench_case, VB_MATMUL_TYPE), value[VB_MATMUL_M],
                                      value[VB_MATMUL_N], value[VB_MATMUL_K]};
}

struct vb_case vb_matmul_square(const struct vb_bench *kernel, const struct vb_case *bench_case) {
    uint64_t n = bench_case->value[0];
    return (struct vb_case){kernel, {VB_F32, n, n, n}};
}

bool vb_has_f16_sums(const struct vb_case *bench_case) {
    int axis = vb_bench_axis(bench_case->bench, "sums");
    return axis >= 0 && vb_type_chosen(bench_case, (size_t)axis) == VB_F16;
}

enum vb_type vb_matmul_sum_type(const struct vb_case *bench_case) {
    if (vb_has_f16_sums(bench_case))
        return VB_F16;
    enum vb_type type = vb_matmul_problem(bench_case).type;
    if (type == VB_I8)
        return VB_I32;
    return type == VB_F64 ? VB_F64 : VB_F32;
}

double vb_matmul_work(const struct vb_case *bench_case) {
    struct vb_matmul_problem p = vb_matmul_problem(bench_case);
    return 2 * (double)p.m * (double)p.n * (double)p.k;
}

// A split k aims at this many invocations on each unit, in slices long enough to pay for storing and adding
// their sums.
enum { INVOCATIONS_A_UNIT = 256, LEAST_SLICE = 256 };

uint64_t vb_matmul_units(const struct vb_caps *caps) {
    return caps->compute_units ? caps->compute_units : 128;
}

// Only a k much longer than C's shorter side is split, so never a square's. offload/matmul relies on that:
// it has no scratch buffer.
static uint64_t most_slices(const struct vb_plan *plan) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    if (plan->caps.type == VB_SOFTWARE || p.k < 4 * VB_MAX(VB_MIN(p.m, p.n), LEAST_SLICE))
        return 1;
    return VB_MIN(p.k / LEAST_SLICE, VB_MATMUL_MAX_SLICES);
}

bool vb_matmul_fills_gpu(const struct vb_plan *plan, uint32_t rows, uint32_t columns, bool may_split) {
    uint64_t tiles = plan->config.value[VB_MATMUL_M] / rows * (plan->config.value[VB_MATMUL_N] / columns);
    // Count only half of the possible slices, since the shortest slices spend the most on storing their sums.
    uint64_t slices = may_split ? vb_div_up(most_slices(plan), 2) : 1;
    return vb_mul(tiles, slices) >= vb_matmul_units(&plan->caps);
}

uint64_t vb_matmul_slices(const struct vb_plan *plan, uint32_t rows, uint32_t columns, uint32_t threads) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    uint64_t tiles = vb_div_up(p.m, rows) * vb_div_up(p.n, columns);
    uint64_t wanted = INVOCATIONS_A_UNIT * vb_matmul_units(&plan->caps) / VB_MAX(vb_mul(tiles, threads), 1);
    return VB_MIN(VB_MAX(wanted, 1), most_slices(plan));
}

// Makes `first` write its slices to a scratch buffer, and adds the pass that joins them in C.
static void plan_join(struct vb_plan *plan, struct vb_step *first, uint32_t slices) {
    enum { THREADS = 128 };
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    uint32_t scratch = vb_plan_buffer(plan, VB_SCRATCH, slices, plan->buffers[VB_MATMUL_C].size);
    first->groups[2] = slices;
    first->buffers[VB_MATMUL_C] = scratch;
    enum vb_type variant = p.type == VB_I8 ? VB_I8 : vb_matmul_sum_type(&plan->config);
    struct vb_program join = {.shader =
                                  vb_plan_shader(plan, "matmul/tiled_join TYPE=%s", vb_type_variant(variant)),
                              .constants = {THREADS, slices}};
    struct vb_matmul_push push = {.m = (uint32_t)p.m, .n = (uint32_t)p.n};
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){vb_plan_program(plan, join), vb_div_up(p.m * p.n, THREADS),
                                          VB_BIND(scratch, VB_MATMUL_C), VB_PUSH(push)});
}

void vb_matmul_plan(struct vb_plan *plan, struct vb_program program, uint32_t rows, uint32_t columns,
                    uint32_t slices) {
    struct vb_matmul_problem p = vb_matmul_problem(&plan->config);
    vb_type_require(plan, p.type);
    vb_plan_buffer(plan, VB_INPUT, p.m * p.k, vb_type_size(p.type));
    vb_plan_buffer(plan, VB_INPUT, p.k * p.n, vb_type_size(p.type));
    vb_plan_buffer(plan, VB_OUTPUT, p.m * p.n, vb_type_size(vb_matmul_sum_type(&plan->config)));
    uint32_t across = (uint32_t)vb_div_up(p.n, columns);
    struct vb_matmul_push push = {
        .m = (uint32_t)p.m, .n = (uint32_t)p.n, .k = (uint32_t)p.k, .tiles_n = across};
    struct vb_step *step = vb_plan_kernel(plan, program, vb_div_up(p.m, rows) * across, &push, sizeof push);
    if (slices > 1)
        plan_join(plan, step, slices);
    plan->reference_size = sizeof(struct reference) + (p.n + p.k + p.m) * sizeof(double);
    plan->exact_pass = p.type != VB_I8; // the timed pass of i8 is exact already
}

// Makes each f16 1 or -1, by its sign.
static void keep_signs(uint16_t *halves, uint64_t count) {
    enum { SIGN = 0x8000, ONE = 0x3c00 };
    for (uint64_t i = 0; i < count; i++)
        halves[i] = (halves[i] & SIGN) | ONE;
}

static void fill(struct vb_job *job, bool matrix_units) {
    struct vb_matmul_problem p = vb_matmul_problem(job->bench_case);
    struct reference *reference = job->reference;
    void *a = job->data[VB_MATMUL_A], *b = job->data[VB_MATMUL_B];
    uint64_t random = job->seed;
    vb_numbers_fill(p.type, a, p.m * p.k, job->exact, &random);
    vb_numbers_fill(p.type, b, p.k * p.n, job->exact, &random);
    if (job->exact && vb_has_f16_sums(job->bench_case)) {
        keep_signs(a, p.m * p.k);
        keep_signs(b, p.k * p.n);
    } else if (job->exact && matrix_units) {
        vb_numbers_suit_matrix_units(p.type, a, p.m * p.k, p.k);
        vb_numbers_suit_matrix_units(p.type, b, p.k * p.n, p.k);
    }

    // The weights have ten bits, a magnitude in [0.5, 1) and a random sign, so that on exact inputs the
    // projection is exact too.
    double *r = reference->vectors, *br = r + p.n, *abr = br + p.k;
    for (uint64_t j = 0; j < p.n; j++) {
        uint64_t bits = vb_random(&random);
        r[j] = (double)(512 + bits % 512) / (bits & 512 ? 1024 : -1024);
    }
    int layout = vb_bench_axis(job->bench_case->bench, "b");
    bool columns = layout >= 0 && job->bench_case->value[layout];
    for (uint64_t i = 0; !columns && i < p.k; i++)
        br[i] = vb_numbers_dot(p.type, b, i * p.n, p.n, r);
    for (uint64_t j = 0; columns && j < p.n; j++)
        vb_numbers_add_scaled(p.type, b, j * p.k, p.k, r[j], br);
    for (uint64_t i = 0; i < p.m; i++)
        abr[i] = vb_numbers_dot(p.type, a, i * p.k, p.k, br);

    for (size_t i = 0; i < SAMPLES; i++) {
        // The first four are the corners.
        uint64_t row = i < 4 ? i / 2 * (p.m - 1) : vb_random_below(&random, p.m);
        uint64_t column = i < 4 ? i % 2 * (p.n - 1) : vb_random_below(&random, p.n);
        reference->samples[i].row = row;
        reference->samples[i].column = column;
        for (uint64_t d = 0; d < p.k; d++)
            reference->samples[i].value +=
                vb_number_get(p.type, a, row * p.k + d) *
                vb_number_get(p.type, b, columns ? column * p.k + d : d * p.n + column);
    }
}

void vb_matmul_fill(struct vb_job *job) {
    fill(job, false);
}

void vb_coop_matmul_fill(struct vb_job *job) {
    fill(job, true);
}

// Bounds the error of one element of C on the random data.
static double rounding_bound(enum vb_type type, double k) {
    // In fp8 each term is cut to the last bit of the running sum, which stays below 3.5 sqrt(k). Cutting
    // moves a term toward zero, so the errors cancel as the terms do, and what is left is that last bit times
    // the sum.
    if (vb_type_is_fp8(type))
        return ldexp(8 * k, -VB_FP8_SUM_BITS);
    // Each of k steps is off by at most an ulp of the running sum. That sum is a random walk with steps of
    // about 0.58, whose average size over the k steps stays far below 2 sqrt(k).
    return VB_EPSILON * k * 2 * sqrt(k);
}

// Bounds the error of one element of C where the sums are f16.
static double f16_sums_bound(bool exact, double k) {
    // Rounding to f16 hides RDNA3's error on negative addends, except in a sum that cancels to zero. There,
    // each of a product's 17 addends may be off by 2^-24 of the largest, which is below 32.
    if (exact)
        return 17 * 32 * 0x1p-24;
    // A bound for roundings that all go one way would accept any sum of a few thousand terms. But matrix
    // units round f16 sums to nearest, so the errors add in quadrature. Even with a rounding after every
    // term, their root mean square is 0.18 k 2^-11 for sums that walk in steps of 0.58. This is 22 times
    // that.
    return ldexp(4 * k, -VB_F16_SUM_BITS - 1);
}

bool vb_matmul_verify(struct vb_job *job, struct vb_error *error) {
    struct vb_matmul_problem p = vb_matmul_problem(job->bench_case);
    const struct reference *reference = job->reference;
    const double *r = reference->vectors, *abr = r + p.n + p.k;
    const void *c = job->data[VB_MATMUL_C];
    enum vb_type type = vb_matmul_sum_type(job->bench_case);
    double tolerance = job->exact || type == VB_I32 ? 0 : rounding_bound(p.type, (double)p.k);
    if (type == VB_F16)
        tolerance = f16_sums_bound(job->exact, (double)p.k);
    for (size_t i = 0; i < SAMPLES; i++) {
        uint64_t row = reference->samples[i].row, column = reference->samples[i].column;
        double found = vb_number_get(type, c, row * p.n + column);
        if (!vb_close(found, reference->samples[i].value, tolerance))
            return vb_wrong(error, "C[%" PRIu64 "][%" PRIu64 "] is %.9g, not %.9g", row, column, found,
                            reference->samples[i].value);
    }
    // The weights' random signs make a row's errors add in quadrature.
    for (uint64_t row = 0; row < p.m; row++) {
        double found = vb_numbers_dot(type, c, row * p.n, p.n, r);
        if (!vb_close(found, abr[row], tolerance * sqrt((double)p.n)))
            return vb_wrong(error, "row %" PRIu64 " of C projects to %.9g, not %.9g", row, found, abr[row]);
    }
    return true;
}
