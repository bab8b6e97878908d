#include "benches/alu/chains.h"

#include <math.h>

// A half holds every whole number up to this, so it can count twice as many steps.
enum { HALF_WHOLE = 2048 };

// The choices are in the order of enum vb_type. Integers wrap around alike with and without a sign.
static enum vb_type type_of(const struct vb_case *bench_case) {
    return (enum vb_type)bench_case->value[VB_CHAIN_KIND];
}

static double work(const struct vb_case *bench_case) {
    return 4 * vb_chain_width(type_of(bench_case)) * vb_chain_steps(bench_case);
}

static void plan_fma(const struct vb_case *bench_case, struct vb_plan *plan) {
    enum vb_type type = type_of(bench_case);
    if (type == VB_F16)
        vb_plan_require(plan, VB_FLOAT_16);
    // Some compilers finish one chain before they start the next. Ties (see shaders/alu/chains.glsl) make
    // them overlap the chains even in a long unrolled loop. They emulate f16, and then have enough to overlap
    // within one chain.
    uint32_t tie_steps = plan->caps.separates_chains && type != VB_F16 ? 8 : 0;
    if (tie_steps)
        vb_plan_tune(plan, VB_CHAIN_UNROLL, 64);
    vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/fma TYPE=%s", vb_type_variant(type)), type,
                  tie_steps);
    plan->exact_pass = type != VB_U32;
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    return a * b;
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
    if (type_of(job->bench_case) == VB_U32)
        vb_chain_fill_integers(job, multiply);
    else
        fill_floats(job, type_of(job->bench_case));
}

const struct vb_bench vb_alu_fma = {
    .name = "alu/fma",
    .revision = 1,
    .summary = "The peak of multiply-adds on registers: x += a y, then y += c x.",
    .check =
        "The host replays the chains. Floats first count their steps exactly. On the data that is timed, "
        "f32 and f64 must be within a rounding bound that one missing operation exceeds, and f16 and i32 "
        "exact.",
    .axes = {{"type", "f16 is packed in pairs", VB_CHOICES("f32", "f16", "f64", "i32")},
             VB_CHAIN_AXES(2 * HALF_WHOLE)},
    .defaults = VB_CHOICES("type=f32,f64,n=4Ki,64Ki,1Mi,16Mi,steps=2048",
                           "type=f16,n=1Ki,32Ki,512Ki,8Mi,steps=2048", "type=i32,n=4Ki,256Ki,4Mi,steps=2048"),
    .work_unit = "FLOP",
    .work_formula = "4 * n * steps, and twice that for f16; those of i32 are integer operations",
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
