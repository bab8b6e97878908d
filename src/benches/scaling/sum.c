#include "benches/scaling/shares.h"

enum { WORDS, TOTAL, TIMESTAMPS };

// The values of the fact "clock".
enum clock { NO_CLOCK, SUBGROUP_CLOCK, DEVICE_CLOCK };

// This matches the buffer in shaders/scaling/sum.comp.
struct timestamps {
    uint64_t start, end;
};

static enum clock best_clock(const struct vb_caps *caps) {
    if (caps->has[VB_DEVICE_CLOCK])
        return DEVICE_CLOCK;
    return caps->has[VB_SUBGROUP_CLOCK] ? SUBGROUP_CLOCK : NO_CLOCK;
}

static double work(const struct vb_case *bench_case) {
    return 4 * (double)bench_case->value[VB_SHARES_N];
}

static void plan_sum(const struct vb_case *bench_case, struct vb_plan *plan) {
    static const char *const clocks[] = {"NONE", "SUBGROUP", "DEVICE"};
    // A software device runs a workgroup's subgroups in turn, so a wide one would stride through memory.
    uint32_t workgroup =
        vb_plan_tune_workgroup(plan, VB_SHARES_WORKGROUP, plan->caps.type == VB_SOFTWARE ? 16 : 256);
    struct vb_shares_push push = vb_shares(plan, 4);
    vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    vb_plan_buffer(plan, VB_INPUT, bench_case->value[VB_SHARES_N], 4);
    vb_plan_buffer(plan, VB_OUTPUT, 1, 4);
    vb_plan_buffer(plan, VB_OUTPUT, push.groups, sizeof(struct timestamps));
    vb_plan_fill(plan, &plan->reset, TOTAL, 0);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "scaling/sum CLOCK=%s", clocks[best_clock(&plan->caps)]),
        .constants = {workgroup},
        .shared_bytes = 4,
        .loop_iterations = push.rows / VB_SUM_LOADS + 3 * VB_SUM_LOADS,
    };
    vb_plan_kernel(plan, program, push.groups, &push, sizeof push);
    plan->reference_size = sizeof(uint32_t);
}

// A clock that wrapped or stood still gives no figures. That does not make the sum wrong.
static void measure_timestamps(struct vb_job *job, const struct timestamps *timestamps, uint32_t groups) {
    uint64_t first = UINT64_MAX, last = 0, longest = 0;
    double summed = 0;
    for (const struct timestamps *group = timestamps; group < timestamps + groups; group++) {
        if (group->end < group->start)
            return;
        first = VB_MIN(first, group->start);
        last = VB_MAX(last, group->end);
        longest = VB_MAX(longest, group->end - group->start);
        summed += (double)(group->end - group->start);
    }
    if (!longest)
        return;
    vb_read_metric(&job->readings, "summed", "tick", summed);
    vb_read_metric(&job->readings, "longest", "tick", (double)longest);
    // A subgroup's clock cannot be compared with another's.
    if (best_clock(&job->plan->caps) == DEVICE_CLOCK)
        vb_read_metric(&job->readings, "elapsed", "tick", (double)(last - first));
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const struct timestamps *timestamps = job->data[TIMESTAMPS];
    uint32_t groups = vb_shares(job->plan, 4).groups, found = *(uint32_t *)job->data[TOTAL];
    uint32_t expected = (uint32_t)(*(uint32_t *)job->reference * job->runs);
    if (found != expected)
        return vb_wrong(error, "the sum is %u, not %u", found, expected);
    for (uint32_t group = 0; group < groups; group++)
        if (timestamps[group].end == UINT64_MAX)
            return vb_wrong(error, "workgroup %u left no times", group);
    vb_read_fact(&job->readings, "workgroups", groups);
    vb_read_fact(&job->readings, "clock", best_clock(&job->plan->caps));
    measure_timestamps(job, timestamps, groups);
    return true;
}

const struct vb_bench vb_scaling_sum = {
    .name = "scaling/sum",
    .revision = 1,
    .summary =
        "A fixed reduction on more and more workgroups, each timed by the shader clock if there is one.",
    .check = "The sum must equal the host's, and every workgroup must have run to its end.",
    .axes = {{VB_SHARES_GROUPS_AXIS, .max = 16 * VB_MIB, .contrast = true},
             {"n", "32-bit words", VB_SHARES_N_RANGE},
             {"workgroup", "invocations", .min = 8, .max = 1024, .tunable = true}},
    .defaults = VB_CHOICES("n=1Mi,groups=1,2,4,16,64,256,1Ki", "n=16Mi,groups=1,2,16,1Ki",
                           "n=64Mi,groups=1,4,16,64,256,1Ki,4Ki,64Ki"),
    .work_unit = "B",
    .work_formula = "4 n",
    .work = work,
    .plan = plan_sum,
    .fill = vb_fill_addends,
    .verify = verify,
    .traits.ceilings = VB_CEILINGS({"scaling/sum/*", "memory/read/*", .same_size = true}),
    .traits.metric_orders = VB_METRIC_ORDERS({"scaling/sum", "summed longest elapsed"}),
    .never_tuned = "its workgroup is the unit that it counts in",
};
