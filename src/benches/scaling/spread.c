// scaling/spread and scaling/serial: one job, in one dispatch and in one dispatch a workgroup.
#include "benches/scaling/shares.h"

enum { TERMS, SUMS };

// This matches the buffer in shaders/scaling/spread.comp.
struct terms {
    uint32_t key, factor, addend;
};

static double work(const struct vb_case *bench_case) {
    return 2.0 * VB_SPREAD_STEPS * (double)bench_case->value[VB_SHARES_N];
}

static void plan_job(struct vb_plan *plan, bool serial) {
    // scaling/resident has a default case for both sizes. On a software device each invocation is expensive.
    uint32_t workgroup =
        vb_plan_tune_workgroup(plan, VB_SHARES_WORKGROUP, plan->caps.type == VB_SOFTWARE ? 128 : 256);
    struct vb_shares_push push = vb_shares(plan, 1);
    vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    vb_plan_buffer(plan, VB_INPUT, 1, sizeof(struct terms));
    vb_plan_buffer(plan, VB_OUTPUT, push.groups, 4);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "scaling/spread"),
        .constants = {workgroup},
        .shared_bytes = 4,
        .loop_iterations = push.rows + 2 + VB_SPREAD_STEPS,
    };
    struct vb_step *step = vb_plan_kernel(plan, program, serial ? 1 : push.groups, &push, sizeof push);
    step->repeats = serial ? push.groups : 1;
    plan->reference_size = sizeof(struct terms);
}

static void plan_spread(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    plan_job(plan, false);
}

static void plan_serial(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    plan_job(plan, true);
}

// The whole chain is one multiply-add with other terms, which are the reference.
static void fill(struct vb_job *job) {
    struct terms *step = job->data[TERMS], *chain = job->reference;
    uint64_t random = job->seed;
    step->key = (uint32_t)vb_random(&random);
    step->factor = (uint32_t)vb_random(&random) << 3 | 5; // its powers are slowest to repeat
    step->addend = (uint32_t)vb_random(&random) | 1;
    *chain = (struct terms){.key = step->key, .factor = 1};
    for (int i = 0; i < VB_SPREAD_STEPS; i++) {
        chain->factor *= step->factor;
        chain->addend = chain->addend * step->factor + step->addend;
    }
}

// Within a whole row, the xor only changes the order of the low bits.
static uint32_t sum_items(const struct terms *chain, uint32_t first, uint32_t end, uint32_t row) {
    uint32_t sum = 0, item = first;
    for (; item + row <= end; item += row)
        sum += ((item ^ chain->key) & ~(row - 1)) * row + row * (row - 1) / 2;
    for (; item < end; item++)
        sum += item ^ chain->key;
    return sum * chain->factor + (end - first) * chain->addend;
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *sums = job->data[SUMS], row = (uint32_t)job->plan->config.value[VB_SHARES_WORKGROUP];
    struct vb_shares_push push = vb_shares(job->plan, 1);
    for (uint32_t group = 0, first = 0; group < push.groups; group++) {
        uint32_t end = VB_MIN(first + (push.rows + (group < push.extra)) * row, push.n);
        uint32_t expected = sum_items(job->reference, first, end, row);
        if (sums[group] != expected)
            return vb_wrong(error, "the sum of workgroup %u is %u, not %u", group, sums[group], expected);
        first = end;
    }
    vb_read_fact(&job->readings, "workgroups", push.groups);
    return true;
}

#define ITEMS_AXIS "n", "items, of 16 integer multiply-adds each", VB_SHARES_N_RANGE
#define WORKGROUP_AXIS "workgroup", "invocations", .min = 64, .max = 1024, .tunable = true
#define COMMON                                                                                               \
    .check = "Every workgroup's sum must equal the host's.", .work_unit = "OP", .work_formula = "32 n",      \
    .work = work, .fill = fill, .verify = verify,                                                            \
    .never_tuned = "its workgroup is the unit that it counts in"

// The large job ends at over 64 times the 1,056 workgroups of 256 that an H100 holds.
const struct vb_bench vb_scaling_spread = {
    .name = "scaling/spread",
    .revision = 1,
    .summary = "A fixed amount of arithmetic, shared among more and more workgroups.",
    .axes = {{VB_SHARES_GROUPS_AXIS, .max = 16 * VB_MIB, .contrast = true}, {ITEMS_AXIS}, {WORKGROUP_AXIS}},
    .defaults =
        VB_CHOICES("n=1Mi,groups=1,2,4,16,64,256,1Ki", "n=64Mi,groups=1,4,16,64,256,1Ki,4Ki,16Ki,128Ki"),
    .plan = plan_spread,
    COMMON,
};

const struct vb_bench vb_scaling_serial = {
    .name = "scaling/serial",
    .revision = 1,
    .summary = "The job of scaling/spread with a dispatch for each workgroup, and barriers between them.",
    .axes = {{VB_SHARES_GROUPS_AXIS, .max = 16 * VB_KIB}, {ITEMS_AXIS}, {WORKGROUP_AXIS}},
    .defaults = VB_CHOICES("n=1Mi,groups=64", "n=64Mi,groups=1Ki"),
    .plan = plan_serial,
    COMMON,
};
