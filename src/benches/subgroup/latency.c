#include "benches/subgroup/exchange.h"

// This is the largest workgroup that every device allows. A barrier in a single subgroup would be compiled
// away.
enum { BARRIER_WORKGROUP = 128 };

static double work(const struct vb_case *bench_case) {
    return (double)bench_case->value[VB_EXCHANGE_SIZE];
}

static void plan_latency(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t asked = (uint32_t)bench_case->value[VB_EXCHANGE_SUBGROUP];
    uint32_t workgroup = asked ? asked : plan->caps.subgroup_size;
    if (bench_case->value[VB_EXCHANGE_OP] == VB_BY_BARRIER)
        workgroup = BARRIER_WORKGROUP;
    vb_exchange_plan(bench_case, plan,
                     (struct vb_exchange){.workgroup = workgroup,
                                          .invocations = workgroup,
                                          .chains = 1,
                                          .steps = (uint32_t)bench_case->value[VB_EXCHANGE_SIZE]});
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    return vb_exchange_verify(job, job->bench_case->value[VB_EXCHANGE_SIZE], error);
}

const struct vb_bench vb_subgroup_latency = {
    .name = "subgroup/latency",
    .revision = 1,
    .summary = "One chain of dependent exchanges between lanes: in one subgroup, or in 128 invocations for a "
               "barrier.",
    .axes = {VB_EXCHANGE_OP_AXIS,
             {"steps", "each an exchange and an addition", .min = 1, .max = 16 * VB_MIB,
              .initial = 64 * VB_KIB, .safe = 8 * VB_KIB},
             VB_WHOLE_SUBGROUP_AXIS},
    // The chains are long enough that the launch is about 1 % of the time, or less.
    .defaults = VB_CHOICES("op=shuffle,broadcast,ballot,add,shared", "op=barrier,steps=8Ki"),
    .work_unit = "step",
    .work_formula = "steps",
    .work = work,
    .plan = plan_latency,
    .verify = verify,
    VB_EXCHANGE_COMMON,
    .never_tuned = "it times one dependent chain",
};
