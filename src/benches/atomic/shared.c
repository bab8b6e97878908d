#include "benches/atomic/update.h"

#include "shaders/atomic/update.h"

static void plan_shared(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_update_plan(bench_case, plan, true, VB_SHARED_INVOCATIONS);
}

const struct vb_bench vb_atomic_shared = {
    .name = "atomic/shared",
    .revision = 1,
    .summary = "Atomics on shared memory: each workgroup of 128 makes 32768 on its own table of addresses.",
    .axes = {VB_UPDATE_PROBLEM},
    .defaults = VB_CHOICES("addresses=1,32,128,n=1Mi,64Mi", "addresses=32,n=64Mi,layout=line",
                           "n=1Mi,64Mi,lanes=elected", "type=u64,f32,addresses=128,n=1Mi,64Mi",
                           "op=min,exchange,cas,addresses=128,n=1Mi,64Mi"),
    .plan = plan_shared,
    VB_UPDATE_COMMON,
    .never_tuned = "its workgroup size sets the contention",
};
