#include "benches/alu/chains.h"

#include <math.h>

// With more steps, the error that Vulkan allows a sum of sines could hide one of them.
enum { MOST_STEPS = 512 };

static double inverse_sqrt(double x) {
    return 1 / sqrt(x);
}

// The absolute errors that Vulkan allows for x in [0.5, 0.75), where no result is below 0.4 in magnitude.
static const struct {
    double (*exact)(double);
    double error;
} functions[] = {
    [VB_SPECIAL_RSQRT] = {inverse_sqrt, 2 * VB_EPSILON},
    [VB_SPECIAL_EXP2] = {exp2, 4.5 * VB_EPSILON},
    [VB_SPECIAL_LOG2] = {log2, 0x1p-21},
    [VB_SPECIAL_SIN] = {sin, 0x1p-11},
};

static void plan_special(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/special"), VB_F32,
                  (uint32_t)bench_case->value[VB_CHAIN_KIND]);
}

// Every x is a multiple of 2^-24 below 0.75, so only y rounds.
static void fill(struct vb_job *job) {
    float *input = job->data[VB_CHAIN_INPUT];
    struct vb_chain_ends *expected = job->reference;
    uint64_t random = job->seed, steps = job->bench_case->value[VB_CHAIN_STEPS],
             op = job->bench_case->value[VB_CHAIN_KIND];
    input[VB_CHAIN_A] = (float)(2048 + vb_random_below(&random, 2048)) * 0x1p-24F;
    input[VB_CHAIN_C] = 0;
    double largest = 0;
    for (size_t row = 0; row < VB_CHAIN_ROWS; row++) {
        float *start = &input[VB_CHAIN_STARTS + 2 * row];
        start[0] = 0.5F + (float)vb_random_below(&random, 1 << 21) * 0x1p-24F;
        start[1] = 0;
        for (uint64_t step = 1; step <= steps; step++)
            expected->ends[row] += functions[op].exact(start[0] + (double)step * input[VB_CHAIN_A]);
        largest = fmax(largest, fabs(expected->ends[row]));
    }
    expected->type = VB_F32;
    expected->tolerance = (double)steps * (functions[op].error + VB_EPSILON * largest);
}

const struct vb_bench vb_alu_special = {
    .name = "alu/special",
    .revision = 1,
    .summary = "A special function in f32. Each comes with two additions, which are not counted.",
    .check = "Every sum must be within the error that Vulkan allows, which is less than one term.",
    .axes = {{"op", "the function", VB_CHOICES("rsqrt", "exp2", "log2", "sin")}, VB_CHAIN_AXES(MOST_STEPS)},
    .defaults = VB_CHOICES("op=rsqrt,sin,n=4Ki", "op=rsqrt,exp2,log2,sin,n=4Mi"),
    .work_unit = "OP",
    .work_formula = "n * steps",
    .work = vb_chain_steps,
    .plan = plan_special,
    .fill = fill,
    .verify = vb_chain_verify,
};
