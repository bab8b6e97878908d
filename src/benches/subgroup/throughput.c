#include "benches/subgroup/exchange.h"

#include "shaders/subgroup/exchange.h"

enum { WORKGROUP = VB_EXCHANGE_AXES };

// Resident subgroups alone do not hide an exchange's latency on every GPU, so a lane has several chains.
enum { CHAINS = VB_EXCHANGE_MAX_CHAINS, STEPS = 256 };

static double work(const struct vb_case *bench_case) {
    return (double)bench_case->value[VB_EXCHANGE_SIZE] * CHAINS * STEPS;
}

static void plan_throughput(const struct vb_case *bench_case, struct vb_plan *plan) {
    // In subgroups of 32, Intel's registers do not hold the chains and their addresses in shared memory.
    if (plan->caps.vendor == VB_VENDOR_INTEL && plan->caps.has[VB_SUBGROUP_SIZE_CONTROL] &&
        plan->caps.has[VB_FULL_SUBGROUPS])
        vb_plan_tune(plan, VB_EXCHANGE_SUBGROUP, 16);
    uint32_t preferred = vb_plan_fit_subgroups(plan, VB_EXCHANGE_SUBGROUP, 256);
    vb_exchange_plan(bench_case, plan,
                     (struct vb_exchange){.workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, preferred),
                                          .invocations = (uint32_t)bench_case->value[VB_EXCHANGE_SIZE],
                                          .chains = CHAINS,
                                          .steps = STEPS});
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    return vb_exchange_verify(job, STEPS, error);
}

const struct vb_bench vb_subgroup_throughput = {
    .name = "subgroup/throughput",
    .revision = 1,
    .summary = "Exchanges between lanes, in 4 independent chains of 256 steps an invocation.",
    .axes = {VB_EXCHANGE_OP_AXIS,
             {"n", "invocations", .min = 1, .max = 256 * VB_MIB, .initial = 1024, .safe = 1024},
             VB_WHOLE_SUBGROUP_AXIS,
             {"workgroup", "invocations", .min = 1, .max = VB_EXCHANGE_MAX_WORKGROUP, .tunable = true}},
    .defaults = VB_CHOICES("op=shuffle,broadcast,ballot,add,shared,barrier,n=1024,1Mi"),
    .work_unit = "OP",
    .work_formula = "n * 4 * 256",
    .work = work,
    .plan = plan_throughput,
    .verify = verify,
    VB_EXCHANGE_COMMON,
    .never_tuned = "its cases are held against each other at one workgroup size",
};
