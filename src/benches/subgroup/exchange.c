#include "benches/subgroup/exchange.h"

#include "base/random.h"
#include "shaders/subgroup/exchange.h"

#include <string.h>

enum { CHAINS_CONSTANT = 2 };

void vb_exchange_plan(const struct vb_case *bench_case, struct vb_plan *plan, struct vb_exchange shape) {
    static const char *const variants[] = {"SHUFFLE", "BROADCAST", "BALLOT", "ADD", "SHARED", "BARRIER"};
    uint64_t op = bench_case->value[VB_EXCHANGE_OP], words = (uint64_t)shape.chains * shape.workgroup;
    if (op == VB_BY_SHUFFLE)
        vb_plan_require(plan, VB_SUBGROUP_SHUFFLE);
    if (op == VB_BY_ADD)
        vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    vb_plan_buffer(plan, VB_INPUT, words, 4);
    vb_plan_buffer(plan, VB_OUTPUT, shape.invocations, 4);
    struct vb_program program = vb_whole_program(plan, VB_EXCHANGE_SUBGROUP, shape.workgroup);
    program.shader = vb_plan_shader(plan, "subgroup/exchange OP=%s", variants[op]);
    program.constants[CHAINS_CONSTANT] = shape.chains;
    program.shared_bytes = op >= VB_BY_SHARED ? 2 * words * 4 : 0;
    program.loop_iterations = shape.steps / (VB_EXCHANGE_UNROLL / shape.chains) + VB_EXCHANGE_UNROLL + 2;
    struct vb_exchange_push push = {.n = shape.invocations, .steps = shape.steps};
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){vb_plan_program(plan, program), vb_div_up(push.n, shape.workgroup),
                                          VB_BIND(VB_WHOLE_INPUT, VB_WHOLE_RESULTS, VB_WHOLE_LANES),
                                          VB_PUSH(push)});
    plan->reference_size = words * 4;
}

// Every workgroup has the same keys, so the host replays only one.
void vb_exchange_fill(struct vb_job *job) {
    uint32_t *keys = job->reference;
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->plan->reference_size / 4; i++)
        keys[i] = (uint32_t)vb_random(&random) | 1;
    memcpy(job->data[VB_WHOLE_INPUT], keys, job->plan->reference_size);
}

// Replays one step of the lanes that exchange with each other.
static void advance(enum vb_exchange_op op, uint32_t *x, const uint32_t *keys, uint32_t ring) {
    uint32_t first = x[0], combined = 0;
    if (op == VB_BY_BALLOT || op == VB_BY_ADD) {
        for (uint32_t i = 0; i < ring; i++)
            combined += op == VB_BY_ADD ? x[i] : x[i] >> 31 << i % 32;
        for (uint32_t i = 0; i < ring; i++)
            x[i] += combined + keys[i];
    } else {
        for (uint32_t i = 0; i < ring; i++)
            x[i] = (op == VB_BY_BROADCAST || i + 1 == ring ? first : x[i + 1]) + keys[i];
    }
}

bool vb_exchange_verify(struct vb_job *job, uint64_t steps, struct vb_error *error) {
    enum vb_exchange_op op = (enum vb_exchange_op)job->bench_case->value[VB_EXCHANGE_OP];
    const uint32_t *constants = job->plan->programs[0].constants, workgroup = constants[0];
    uint32_t lanes;
    if (!vb_whole_lanes(job, &lanes, error))
        return false;
    uint32_t ring = op == VB_BY_BARRIER ? workgroup : lanes;
    uint32_t sums[VB_EXCHANGE_MAX_WORKGROUP] = {0}, x[VB_EXCHANGE_MAX_WORKGROUP];
    for (uint32_t first = 0; first < constants[CHAINS_CONSTANT] * workgroup; first += ring) {
        const uint32_t *keys = (const uint32_t *)job->reference + first;
        memcpy(x, keys, ring * sizeof *x);
        for (uint64_t step = 0; step < steps; step++)
            advance(op, x, keys, ring);
        for (uint32_t i = 0; i < ring; i++)
            sums[(first + i) % workgroup] += x[i];
    }
    const uint32_t *found = job->data[VB_WHOLE_RESULTS];
    for (uint32_t i = 0; i < job->plan->buffers[VB_WHOLE_RESULTS].size / 4; i++)
        if (found[i] != sums[i % workgroup] + i)
            return vb_wrong(error, "invocation %u ends with %#x, not %#x", i, found[i],
                            sums[i % workgroup] + i);
    return true;
}
