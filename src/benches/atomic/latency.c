#include "shaders/atomic/latency.h"
#include "benches/kernel.h"

enum { STEPS };
enum { OPERAND, WORDS };

static void plan_latency(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_atomic_latency_push push = {.steps = (uint32_t)bench_case->value[STEPS]};
    vb_plan_buffer(plan, VB_INPUT, 1, 4);
    vb_plan_buffer(plan, VB_OUTPUT, 2, 4);
    vb_plan_fill(plan, &plan->reset, WORDS, 0);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "atomic/latency"),
        .constants = {1},
        .loop_iterations = push.steps / VB_ATOMIC_LATENCY_UNROLL + VB_ATOMIC_LATENCY_UNROLL + 2,
    };
    vb_plan_kernel(plan, program, 1, &push, sizeof push);
    plan->reference_size = sizeof(uint32_t);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[WORDS];
    uint32_t operand = *(const uint32_t *)job->reference; // it is odd, so that no multiple of it vanishes
    uint64_t steps = job->bench_case->value[STEPS], earlier = (job->runs - 1) * steps;
    uint32_t counter = (uint32_t)(earlier + steps) * operand;
    uint32_t sum = (uint32_t)(earlier * steps + steps * (steps - 1) / 2) * operand;
    if (found[0] != counter)
        return vb_wrong(error, "the counter is %#x, not %#x", found[0], counter);
    return found[1] == sum ||
           vb_wrong(error, "the values that came back add up to %#x, not %#x", found[1], sum);
}

const struct vb_bench vb_atomic_latency = {
    .name = "atomic/latency",
    .revision = 1,
    .summary = "One invocation's chain of atomic adds on a buffer, each waiting for the value of the last.",
    .check = "The counter, and the sum of the values that came back, must match exactly.",
    .axes = {{"steps", "atomics", .min = 1, .max = 16 * VB_MIB, .initial = 16 * VB_KIB, .safe = 4096}},
    .defaults = VB_CHOICES("steps=16Ki"),
    .work_unit = "step",
    .work_formula = "steps",
    .work = vb_case_size,
    .plan = plan_latency,
    .fill = vb_fill_keys,
    .verify = verify,
    .never_tuned = "it times one dependent chain",
};
