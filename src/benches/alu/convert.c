#include "benches/alu/chains.h"

// In the ranges here, adding 1 to the other type's bits adds `unit` to a float's, and no conversion rounds.
// A chain starts within 1024 units of `lowest`, and gains at most 15 a step.
static const struct {
    enum vb_type type;
    uint32_t lowest, unit;
} others[] = {
    {VB_F16, 0x39000000, 1 << 13}, // 2^-13, near the least normal half
    {VB_F64, 0x3f800000, 1 << 3},  // it is the high word that is added to
    {VB_U32, 0x4b000000, 1},       // 2^23, from where the floats are the whole numbers
};

enum { MOST_STEPS = 1024, TAKEN_BACK = 7 };

static double work(const struct vb_case *bench_case) {
    return 2 * vb_chain_steps(bench_case);
}

static void plan_convert(const struct vb_case *bench_case, struct vb_plan *plan) {
    enum vb_type other = others[bench_case->value[VB_CHAIN_KIND]].type;
    if (other == VB_F64)
        vb_plan_require(plan, VB_FLOAT_64);
    vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/convert TYPE=%s", vb_type_variant(other)),
                  VB_U32, 0);
}

static void fill(struct vb_job *job) {
    uint32_t *input = job->data[VB_CHAIN_INPUT], steps = (uint32_t)job->bench_case->value[VB_CHAIN_STEPS];
    uint64_t random = job->seed, kind = job->bench_case->value[VB_CHAIN_KIND];
    uint32_t unit = others[kind].unit;
    struct vb_chain_ends *expected = job->reference;
    input[VB_CHAIN_A] = 0;
    input[VB_CHAIN_C] = 0 - TAKEN_BACK * unit;
    expected->type = VB_U32;
    for (size_t row = 0; row < VB_CHAIN_ROWS; row++) {
        uint32_t gain = 1 + (uint32_t)vb_random_below(&random, 15);
        uint32_t start = others[kind].lowest + (uint32_t)vb_random_below(&random, 1024) * unit;
        input[VB_CHAIN_STARTS + 2 * row] = gain + TAKEN_BACK;
        input[VB_CHAIN_STARTS + 2 * row + 1] = start;
        expected->ends[row] = start + steps * gain * unit;
    }
}

const struct vb_bench vb_alu_convert = {
    .name = "alu/convert",
    .revision = 1,
    .summary =
        "Conversions from f32 to another type and back. Each is followed by an integer addition, which "
        "is not counted.",
    .check = "No value rounds, and each step adds to it, so every chain must end on the exact bits.",
    .axes = {{"type", "the other one", VB_CHOICES("f16", "f64", "i32")}, VB_CHAIN_AXES(MOST_STEPS)},
    .defaults = VB_CHOICES("type=f16,f64,i32,n=4Ki,4Mi"),
    .work_unit = "OP",
    .work_formula = "2 * n * steps",
    .work = work,
    .plan = plan_convert,
    .fill = fill,
    .verify = vb_chain_verify,
};
