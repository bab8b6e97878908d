#include "benches/alu/chains.h"

enum { I8, BF16 };

static double work(const struct vb_case *bench_case) {
    return (bench_case->value[VB_CHAIN_KIND] == BF16 ? 64 : 16) * vb_chain_steps(bench_case);
}

static void plan_dot(const struct vb_case *bench_case, struct vb_plan *plan) {
    if (bench_case->value[VB_CHAIN_KIND] == I8) {
        vb_plan_require(plan, VB_INTEGER_DOT);
        vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/dot"), VB_U32, 0);
        return;
    }
    vb_plan_require(plan, VB_BFLOAT_16_DOT);
    vb_plan_require(plan, VB_BFLOAT_16);
    vb_plan_require(plan, VB_FLOAT_16); // glslang declares it too
    // One chain already has four independent dot products, and a step may take 60 instructions.
    vb_plan_tune(plan, VB_CHAIN_ITEMS, 1);
    vb_plan_tune(plan, VB_CHAIN_UNROLL, 16);
    vb_chain_plan(bench_case, plan, vb_plan_shader(plan, "alu/dot_bf16"), VB_BF16, 0);
    plan->exact_pass = true;
}

static uint64_t add_dot(uint64_t a, uint64_t b, uint64_t sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += (uint64_t)(int64_t)((int8_t)(a >> shift) * (int8_t)(b >> shift));
    return sum;
}

// The operands a and c of bf16, times two. bf16 holds whole numbers only up to 256, so it cannot count the
// steps. Instead the chains go round in cycles, of 12 steps on the timed data and of 5 in the exact pass.
//
// The timed matrices are orthogonal and have no zero. They keep a vector of whole numbers with an even sum
// whole. The others shift a vector, and bring in minus its sum. From elements of at most 62, no partial sum
// then needs more than the 8 bits of bf16.
static const int8_t doubled_operands[2][2][4][4] = {
    {{{1, 1, 1, 1}, {1, -1, 1, -1}, {1, 1, -1, -1}, {1, -1, -1, 1}},
     {{1, 1, 1, -1}, {1, 1, -1, 1}, {1, -1, -1, -1}, {-1, 1, -1, -1}}},
    {{{0, 2, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 2}, {-2, -2, -2, -2}},
     {{0, 2, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 2}, {-2, -2, -2, -2}}},
};

static void transform(const int8_t doubled[4][4], int vector[4]) {
    int sums[4] = {0};
    for (size_t i = 0; i < 4; i++)
        for (size_t j = 0; j < 4; j++)
            sums[i] += doubled[i][j] * vector[j];
    for (size_t i = 0; i < 4; i++)
        vector[i] = sums[i] / 2;
}

static void fill_bf16(struct vb_job *job) {
    enum { OPERAND_NUMBERS = 2 * 4 * 4, LARGEST = 62 };
    const int8_t(*operands)[4][4] = doubled_operands[job->exact];
    void *input = job->data[VB_CHAIN_INPUT];
    struct vb_chain_ends *expected = job->reference;
    uint64_t random = job->seed;
    for (size_t i = 0; i < OPERAND_NUMBERS; i++) {
        const int8_t *row = operands[i / 16][i / 4 % 4];
        vb_number_set(VB_BF16, input, i, 0.5 * row[i % 4]);
    }
    for (size_t row = 0; row < VB_CHAIN_ROWS; row++) {
        int vector[4];
        for (size_t i = 0; i < 4; i++) {
            vector[i] = 2 * (int)vb_random_below(&random, LARGEST + 1) - LARGEST;
            vb_number_set(VB_BF16, input, OPERAND_NUMBERS + 8 * row + i, 0); // the first x is never read
            vb_number_set(VB_BF16, input, OPERAND_NUMBERS + 8 * row + 4 + i, vector[i]);
        }
        for (uint64_t step = 0; step < job->bench_case->value[VB_CHAIN_STEPS]; step++) {
            transform(operands[VB_CHAIN_A], vector);
            transform(operands[VB_CHAIN_C], vector);
        }
        for (size_t i = 0; i < 4; i++)
            expected->ends[4 * row + i] = vector[i];
    }
    expected->type = VB_BF16;
    // RDNA3 leaves a trace where terms cancel to zero. A lost term is at least twice this.
    expected->tolerance = 0.25;
}

static void fill(struct vb_job *job) {
    if (job->bench_case->value[VB_CHAIN_KIND] == BF16)
        fill_bf16(job);
    else
        vb_chain_fill_integers(job, 1, add_dot);
}

const struct vb_bench vb_alu_dot = {
    .name = "alu/dot",
    .revision = 1,
    .summary = "The peak of dot products of four elements. A driver may emulate them.",
    .check = "The host replays the chains, which must end on the same whole numbers. Those of bf16 go round "
             "in cycles, so they are checked on two sets of inputs, with cycles of 5 and of 12 steps.",
    .axes = {{"type", "of the factors; i8 adds to a 32-bit sum, and bf16 rounds to bf16",
              VB_CHOICES("i8", "bf16")},
             VB_CHAIN_AXES(4096)},
    .defaults = VB_CHOICES("n=2Ki,32Ki,512Ki,8Mi,steps=1024", "type=bf16,n=512Ki,steps=1024"),
    .work_unit = "FLOP",
    .work_formula = "16 * n * steps, and 4 times that for bf16: a dot product counts as 8 operations",
    .work = work,
    .plan = plan_dot,
    .fill = fill,
    .verify = vb_chain_verify,
    .summary_sweeps = VB_SWEEPS({"type=i8,steps=1024", "n", "2Ki,32Ki,512Ki,8Mi"}),
    .traits.headlines =
        VB_HEADLINES({"alu/dot/type=i8,*", "i8 dot product", .position = 80, .full_work = 8e9}),
};
