#include "benches/alu/chains.h"

#include <math.h>
#include <string.h>

// A half holds every whole number up to this, so it can count twice as many steps.
enum { HALF_WHOLE = 2048 };

enum { F32, F16, F64, I32, I16, I64, F16F32 };

// What each choice of `type` is. Integers wrap around alike with and without a sign.
static const struct {
    const char *variant;
    enum vb_type stored; // in the buffers
    uint32_t lanes;      // numbers that are packed in one value
    bool counts_steps;   // an exact pass does that, because the timed data round or repeat
} kinds[] = {
    [F32] = {"F32", VB_F32, 1, true}, [F16] = {"F16", VB_F16, 2, true}, [F64] = {"F64", VB_F64, 1, true},
    [I32] = {"U32", VB_U32, 1},       [I16] = {"U16", VB_U32, 2},       [I64] = {"U64", VB_U64, 1},
    [F16F32] = {"F16F32", VB_F32, 1},
};

static double work(const struct vb_case *bench_case) {
    return 4 * kinds[bench_case->value[VB_CHAIN_KIND]].lanes * vb_chain_steps(bench_case);
}

static void plan_fma(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint64_t kind = bench_case->value[VB_CHAIN_KIND];
    if (kind == F16)
        vb_plan_require(plan, VB_FLOAT_16);
    if (kind == I16) {
        vb_plan_require(plan, VB_INT_16);
        vb_plan_require(plan, VB_STORAGE_16);
    }
    // Some compilers finish one chain before they start the next. Ties (see shaders/alu/chains.glsl) make
    // them overlap the chains even in a long unrolled loop. A pair of 16-bit numbers gives them enough to
    // overlap within one chain.
    uint32_t tie_steps = plan->caps.separates_chains && kinds[kind].lanes == 1 ? 8 : 0;
    // A GPU takes four instructions or more for a 64-bit multiply-add, and the loop should stay in its
    // instruction cache.
    if (kind == I64 && plan->caps.type != VB_SOFTWARE)
        vb_plan_tune(plan, VB_CHAIN_UNROLL, 16);
    if (tie_steps)
        vb_plan_tune(plan, VB_CHAIN_UNROLL, 64);
    vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/fma TYPE=%s", kinds[kind].variant),
                  kinds[kind].stored, tie_steps);
    plan->exact_pass = kinds[kind].counts_steps;
}

// The low 32 bits of this are also the result for 32-bit numbers.
static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) {
    return a * b + c;
}

static uint64_t multiply_add_pairs(uint64_t a, uint64_t b, uint64_t c) {
    return multiply_add(a >> 16, b >> 16, c >> 16) << 16 | (multiply_add(a, b, c) & 0xffff);
}

// Returns the f16 that the upper 16 bits of a float make.
static float upper_half(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)vb_float_widen(bits >> 16, 5, 10);
}

// The upper half of a float in [2, 4) is a multiple of 2^-9 in [2, 2.25). With operands of 2^-13 a product is
// then a multiple of that float's last bit, so no sum rounds, though an f16 sum would lose every product. In
// the longest chain x rises and y falls by less than 1.125, and both stay in that range.
static void fill_mixed(struct vb_job *job) {
    float *input = job->data[VB_CHAIN_INPUT];
    struct vb_chain_ends *expected = job->reference;
    uint64_t random = job->seed;
    const float a = 0x1p-13F, c = -a;
    const uint32_t operands[] = {vb_float_narrow(a, 5, 10) << 16, vb_float_narrow(c, 5, 10) << 16};
    memcpy(input, operands, sizeof operands);
    for (size_t row = 0; row < VB_CHAIN_ROWS; row++) {
        float x = 2 + (float)vb_random_below(&random, 1 << 21) * 0x1p-22F;
        float y = 3.5F + (float)vb_random_below(&random, 1 << 21) * 0x1p-22F;
        input[VB_CHAIN_STARTS + 2 * row] = x;
        input[VB_CHAIN_STARTS + 2 * row + 1] = y;
        for (uint64_t step = 0; step < job->bench_case->value[VB_CHAIN_STEPS]; step++) {
            x += a * upper_half(y);
            y += c * upper_half(x);
        }
        expected->ends[row] = y;
    }
    expected->type = VB_F32;
}

// With c = -a a step turns (x, y) round the ellipse x^2 + axy + y^2, so neither the values nor old errors
// grow. From |a|, |x|, |y| < 1 the values stay below 2. A step has at most four roundings, of 2 epsilon each,
// and the ellipse's shape magnifies an error by at most 1.16.
//
// For halves that bound would soon allow anything. So they turn by a = 1 on whole numbers, which is exact.
// The exact pass has a = 0 and c = 1, so that y counts the steps.
static void fill_floats(struct vb_job *job, enum vb_type type) {
    void *input = job->data[VB_CHAIN_INPUT];
    struct vb_chain_ends *expected = job->reference;
    uint64_t random = job->seed, width = vb_chain_width(type), steps = job->bench_case->value[VB_CHAIN_STEPS];
    bool rounds = !job->exact && type != VB_F16;
    vb_numbers_fill(type, input, VB_CHAIN_VALUES * width, false, &random);
    double a = rounds ? vb_number_get(type, input, 0) : !job->exact, c = job->exact ? 1 : -a;
    for (uint64_t lane = 0; lane < width; lane++) {
        vb_number_set(type, input, VB_CHAIN_A * width + lane, a);
        vb_number_set(type, input, VB_CHAIN_C * width + lane, c);
    }
    for (uint64_t i = 0; i < VB_CHAIN_ROWS * width; i++) {
        uint64_t at = (VB_CHAIN_STARTS + i / width * 2) * width + i % width;
        double x = vb_number_get(type, input, at), y = vb_number_get(type, input, at + width);
        if (!rounds) {
            x = job->exact ? copysign(1, x) : trunc(x * HALF_WHOLE / 2);
            y = job->exact ? -x * HALF_WHOLE : trunc(y * HALF_WHOLE / 2);
            vb_number_set(type, input, at, x);
            vb_number_set(type, input, at + width, y);
        }
        for (uint64_t step = 0; step < steps; step++) {
            x += a * y;
            y += c * x;
        }
        expected->ends[i] = y;
    }
    expected->type = type;
    expected->tolerance = rounds ? 10 * VB_EPSILON * (double)steps : 0;
}

static void fill(struct vb_job *job) {
    uint64_t kind = job->bench_case->value[VB_CHAIN_KIND];
    if (kind == I32 || kind == I64)
        vb_chain_fill_integers(job, 1, multiply_add);
    else if (kind == I16)
        vb_chain_fill_integers(job, 0x10001, multiply_add_pairs);
    else if (kind == F16F32)
        fill_mixed(job);
    else
        fill_floats(job, kinds[kind].stored);
}

const struct vb_bench vb_alu_fma = {
    .name = "alu/fma",
    .revision = 1,
    .summary = "The peak of multiply-adds on registers: x += a y, then y += c x.",
    .check =
        "The host replays the chains. f32, f16 and f64 first count their steps exactly. On the data that is "
        "timed, f32 and f64 must be within a rounding bound that one missing operation exceeds, and the "
        "other "
        "types exact.",
    .axes = {{"type", "f16 and i16 are packed in pairs; f16f32 sums f16 products in f32",
              VB_CHOICES("f32", "f16", "f64", "i32", "i16", "i64", "f16f32")},
             VB_CHAIN_AXES(2 * HALF_WHOLE)},
    .defaults = VB_CHOICES("type=f32,f64,n=4Ki,64Ki,1Mi,16Mi,steps=2048",
                           "type=f16,n=1Ki,32Ki,512Ki,8Mi,steps=2048", "type=i32,n=4Ki,256Ki,4Mi,steps=2048",
                           "type=i16,f16f32,n=4Ki,4Mi,steps=2048", "type=i64,n=1Ki,1Mi,steps=2048"),
    .work_unit = "FLOP",
    .work_formula = "4 * n * steps, and twice that for f16 and i16; those of integers are integer operations",
    .work = work,
    .plan = plan_fma,
    .fill = fill,
    .verify = vb_chain_verify,
    .summary_sweeps = VB_SWEEPS({"type=f32,steps=2048", "n", "4Ki,64Ki,1Mi,16Mi"},
                                {"type=f16,steps=2048", "n", "1Ki,32Ki,512Ki,8Mi"},
                                {"type=f64,steps=2048", "n", "4Ki,64Ki,1Mi,16Mi"}),
    .traits.headlines =
        VB_HEADLINES({"alu/fma/type=f32,*", "f32 multiply-add", .position = 50, .limit = "f32",
                      .low_share = 0.6, .full_work = 8e9},
                     {"alu/fma/type=f16,*", "f16 multiply-add", .position = 60, .full_work = 8e9},
                     {"alu/fma/type=f64,*", "f64 multiply-add", .position = 70, .full_work = 8e9}),
};
