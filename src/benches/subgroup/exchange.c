// subgroup/latency and subgroup/throughput: chains of steps that pass values between lanes.
#include "shaders/subgroup/exchange.h"
#include "benches/whole.h"

#include <string.h>

enum { OP, SIZE, SUBGROUP, WORKGROUP };
enum exchange_op { BY_SHUFFLE, BY_BROADCAST, BY_BALLOT, BY_ADD, BY_SHARED, BY_BARRIER };
enum { CHAINS_CONSTANT = 2 };

// Resident subgroups alone do not hide an exchange's latency on every GPU, so in subgroup/throughput a lane
// has several chains.
enum { CHAINS = VB_EXCHANGE_MAX_CHAINS, STEPS = 256 };

// Returns the length of a chain. Only subgroup/throughput has a workgroup axis.
static uint32_t count_steps(const struct vb_case *bench_case) {
    return bench_case->bench->axes[WORKGROUP].name ? STEPS : (uint32_t)bench_case->value[SIZE];
}

static void plan_exchange(struct vb_plan *plan, uint32_t workgroup, uint32_t chains, uint32_t n) {
    static const char *const variants[] = {"SHUFFLE", "BROADCAST", "BALLOT", "ADD", "SHARED", "BARRIER"};
    uint64_t op = plan->config.value[OP], words = (uint64_t)chains * workgroup;
    if (op == BY_SHUFFLE)
        vb_plan_require(plan, VB_SUBGROUP_SHUFFLE);
    if (op == BY_ADD)
        vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    struct vb_exchange_push push = {.n = n, .steps = count_steps(&plan->config)};
    vb_plan_buffer(plan, VB_INPUT, words, 4);
    vb_plan_buffer(plan, VB_OUTPUT, push.n, 4);
    struct vb_program program = vb_whole_program(plan, SUBGROUP, workgroup);
    program.shader = vb_plan_shader(plan, "subgroup/exchange OP=%s", variants[op]);
    program.constants[CHAINS_CONSTANT] = chains;
    program.shared_bytes = op >= BY_SHARED ? 2 * words * 4 : 0;
    program.loop_iterations = push.steps / (VB_EXCHANGE_UNROLL / chains) + VB_EXCHANGE_UNROLL + 2;
    vb_plan_kernel(plan, program, vb_div_up(push.n, workgroup), &push, sizeof push);
    plan->reference_size = words * 4;
}

// Replays one step of the lanes that exchange with each other.
static void advance(enum exchange_op op, uint32_t *x, const uint32_t *keys, uint32_t ring) {
    uint32_t first = x[0], combined = 0;
    if (op == BY_BALLOT || op == BY_ADD) {
        for (uint32_t i = 0; i < ring; i++)
            combined += op == BY_ADD ? x[i] : x[i] >> 31 << i % 32;
        for (uint32_t i = 0; i < ring; i++)
            x[i] += combined + keys[i];
    } else {
        for (uint32_t i = 0; i < ring; i++)
            x[i] = (op == BY_BROADCAST || i + 1 == ring ? first : x[i + 1]) + keys[i];
    }
}

// Every workgroup has the same keys, so the host replays only one.
static bool verify(struct vb_job *job, struct vb_error *error) {
    enum exchange_op op = (enum exchange_op)job->bench_case->value[OP];
    const uint32_t *constants = job->plan->programs[0].constants, workgroup = constants[0];
    uint32_t lanes;
    if (!vb_whole_lanes(job, &lanes, error))
        return false;
    uint32_t steps = count_steps(job->bench_case);
    uint32_t ring = op == BY_BARRIER ? workgroup : lanes;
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

// clang-format off
#define OP_AXIS \
    {"op", "shared passes a value through shared memory in a subgroup; barrier does so across the workgroup", \
     VB_CHOICES("shuffle", "broadcast", "ballot", "add", "shared", "barrier"), .contrast = true}
// clang-format on

#define COMMON                                                                                               \
    .fill = vb_fill_keys, .verify = verify,                                                                  \
    .check =                                                                                                 \
        "The host replays a workgroup's steps at the subgroup size that ran. Every lane must match exactly."

// This is the largest workgroup that every device allows. A barrier in a single subgroup would be compiled
// away.
enum { BARRIER_WORKGROUP = 128 };

static void plan_latency(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t asked = (uint32_t)bench_case->value[SUBGROUP];
    uint32_t workgroup = asked ? asked : plan->caps.subgroup_size;
    if (bench_case->value[OP] == BY_BARRIER)
        workgroup = BARRIER_WORKGROUP;
    plan_exchange(plan, workgroup, 1, workgroup);
}

const struct vb_bench vb_subgroup_latency = {
    .name = "subgroup/latency",
    .revision = 1,
    .summary = "One chain of dependent exchanges between lanes: in one subgroup, or in 128 invocations for a "
               "barrier.",
    .axes = {OP_AXIS,
             {"steps", "each an exchange and an addition", .min = 1, .max = 16 * VB_MIB,
              .initial = 64 * VB_KIB, .safe = 8 * VB_KIB},
             VB_SUBGROUP_AXIS},
    // The chains are long enough that the launch is about 1 % of the time, or less.
    .defaults = VB_CHOICES("op=shuffle,broadcast,ballot,add,shared", "op=barrier,steps=8Ki"),
    .work_unit = "step",
    .work_formula = "steps",
    .work = vb_case_size,
    .plan = plan_latency,
    COMMON,
    .never_tuned = "it times one dependent chain",
};

static double throughput_work(const struct vb_case *bench_case) {
    return (double)bench_case->value[SIZE] * CHAINS * STEPS;
}

static void plan_throughput(const struct vb_case *bench_case, struct vb_plan *plan) {
    // In subgroups of 32, Intel's registers do not hold the chains and their addresses in shared memory.
    if (plan->caps.vendor == VB_VENDOR_INTEL && plan->caps.has[VB_SUBGROUP_SIZE_CONTROL] &&
        plan->caps.has[VB_FULL_SUBGROUPS])
        vb_plan_tune(plan, SUBGROUP, 16);
    uint32_t preferred = vb_plan_fit_subgroups(plan, SUBGROUP, 256);
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, preferred);
    plan_exchange(plan, workgroup, CHAINS, (uint32_t)bench_case->value[SIZE]);
}

const struct vb_bench vb_subgroup_throughput = {
    .name = "subgroup/throughput",
    .revision = 1,
    .summary = "Exchanges between lanes, in 4 independent chains of 256 steps an invocation.",
    .axes = {OP_AXIS,
             {"n", "invocations", .min = 1, .max = 256 * VB_MIB, .initial = 1024, .safe = 1024},
             VB_SUBGROUP_AXIS,
             {"workgroup", "invocations", .min = 1, .max = VB_EXCHANGE_MAX_WORKGROUP, .tunable = true}},
    .defaults = VB_CHOICES("op=shuffle,broadcast,ballot,add,shared,barrier,n=1024,1Mi"),
    .work_unit = "OP",
    .work_formula = "n * 4 * 256",
    .work = throughput_work,
    .plan = plan_throughput,
    COMMON,
    .never_tuned = "its cases are held against each other at one workgroup size",
};
