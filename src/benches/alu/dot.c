#include "benches/alu/chains.h"

static double work(const struct vb_case *bench_case) {
    return 16 * vb_chain_steps(bench_case);
}

static void plan_dot(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_plan_require(plan, VB_INTEGER_DOT);
    vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/dot"), VB_U32, 0);
}

static uint32_t dot(uint32_t a, uint32_t b) {
    int sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (int8_t)(a >> shift) * (int8_t)(b >> shift);
    return (uint32_t)sum;
}

static void fill(struct vb_job *job) {
    vb_chain_fill_integers(job, dot);
}

const struct vb_bench vb_alu_dot = {
    .name = "alu/dot",
    .revision = 1,
    .summary =
        "The peak of dot products of four signed bytes, added to a 32-bit sum. A driver may emulate them.",
    .check = "The host replays the chains, which must match exactly.",
    .axes = {{"type", "of the factors", VB_CHOICES("i8")}, VB_CHAIN_AXES(4096)},
    .defaults = VB_CHOICES("n=2Ki,32Ki,512Ki,8Mi,steps=1024"),
    .work_unit = "OP",
    .work_formula = "16 * n * steps: two dot products a step, of 4 multiplications and 4 additions",
    .work = work,
    .plan = plan_dot,
    .fill = fill,
    .verify = vb_chain_verify,
    .summary_sweeps = VB_SWEEPS({"type=i8,steps=1024", "n", "2Ki,32Ki,512Ki,8Mi"}),
    .traits.headlines =
        VB_HEADLINES({"alu/dot/type=i8,*", "i8 dot product", .position = 80, .full_work = 8e9}),
};
