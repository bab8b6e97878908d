#include "benches/alu/chains.h"

uint32_t vb_chain_width(enum vb_type type) {
    if (type == VB_BF16)
        return 4;
    return type == VB_F16 ? 2 : 1;
}

double vb_chain_steps(const struct vb_case *bench_case) {
    return (double)(bench_case->value[VB_CHAIN_N] * bench_case->value[VB_CHAIN_STEPS]);
}

// A GPU spends 3 instructions on the loop for 512 multiply-adds. Its workgroups are small and many, so that
// its cores finish nearly together. A software driver has no other invocations to hide latency behind.
void vb_chain_plan(const struct vb_case *bench_case, struct vb_plan *plan, const struct vb_shader *shader,
                   enum vb_type type, uint32_t constant) {
    bool software = plan->caps.type == VB_SOFTWARE;
    uint32_t workgroup = vb_plan_tune_workgroup(plan, VB_CHAIN_WORKGROUP, software ? 32 : 128);
    uint32_t items = vb_plan_tune(plan, VB_CHAIN_ITEMS, software ? 8 : 4);
    uint32_t unroll = vb_plan_tune(plan, VB_CHAIN_UNROLL, software ? 8 : 64);
    uint64_t size = vb_type_size(type) * vb_chain_width(type);
    vb_type_require(plan, type);
    uint64_t operand_values = type == VB_BF16 ? 4 : 1;
    vb_plan_buffer(plan, VB_INPUT, 2 * (operand_values + VB_CHAIN_ROWS), size);
    vb_plan_buffer(plan, VB_OUTPUT, bench_case->value[VB_CHAIN_N], size);
    struct vb_program program = {.shader = shader, .constants = {workgroup, items, unroll, constant}};
    struct vb_chain_push push = {.n = (uint32_t)bench_case->value[VB_CHAIN_N],
                                 .steps = (uint32_t)bench_case->value[VB_CHAIN_STEPS]};
    vb_plan_kernel(plan, program, vb_div_up(push.n, workgroup * items), &push, sizeof push);
    plan->reference_size = sizeof(struct vb_chain_ends);
}

// Returns how many numbers of this type make the end of one chain.
static uint64_t end_width(const struct vb_job *job, enum vb_type type) {
    return job->plan->buffers[VB_CHAIN_OUTPUT].size / job->bench_case->value[VB_CHAIN_N] / vb_type_size(type);
}

void vb_chain_fill_integers(struct vb_job *job, uint64_t odd,
                            uint64_t (*multiply_add)(uint64_t, uint64_t, uint64_t)) {
    uint32_t *input = job->data[VB_CHAIN_INPUT];
    struct vb_chain_ends *expected = job->reference;
    uint64_t random = job->seed, words = end_width(job, VB_U32), values[VB_CHAIN_VALUES];
    for (size_t i = 0; i < VB_CHAIN_VALUES; i++) {
        values[i] = vb_random(&random) | (i < VB_CHAIN_STARTS ? odd : 0);
        for (uint64_t word = 0; word < words; word++)
            input[i * words + word] = (uint32_t)(values[i] >> 32 * word);
    }
    expected->type = VB_U32;
    for (size_t row = 0; row < VB_CHAIN_ROWS; row++) {
        uint64_t x = values[VB_CHAIN_STARTS + 2 * row], y = values[VB_CHAIN_STARTS + 2 * row + 1];
        for (uint64_t step = 0; step < job->bench_case->value[VB_CHAIN_STEPS]; step++) {
            x = multiply_add(values[VB_CHAIN_A], y, x);
            y = multiply_add(values[VB_CHAIN_C], x, y);
        }
        for (uint64_t word = 0; word < words; word++)
            expected->ends[row * words + word] = (uint32_t)(y >> 32 * word);
    }
}

bool vb_chain_verify(struct vb_job *job, struct vb_error *error) {
    const struct vb_chain_ends *expected = job->reference;
    uint64_t width = end_width(job, expected->type), period = width * VB_CHAIN_ROWS;
    uint64_t count = width * job->bench_case->value[VB_CHAIN_N];
    const void *ends = job->data[VB_CHAIN_OUTPUT];
    for (uint64_t i = 0; i < count; i = vb_numbers_skip_repeats(expected->type, ends, count, period, i + 1)) {
        double found = vb_number_get(expected->type, ends, i);
        if (!vb_close(found, expected->ends[i % period], expected->tolerance))
            return vb_wrong(error, "chain %" PRIu64 " ends at %.10g, not %.10g", i / width, found,
                            expected->ends[i % period]);
    }
    return true;
}
