#include "benches/atomic/update.h"

static void plan_global(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_update_plan(bench_case, plan, false, vb_plan_tune_workgroup(plan, VB_UPDATE_AXES, 256));
}

const struct vb_bench vb_atomic_global = {
    .name = "atomic/global",
    .revision = 1,
    .summary = "Atomics on a buffer, 16 an invocation, by how many addresses share them. With index=known a "
               "compiler may merge a subgroup's atomics into one, and some hardware merges those on one "
               "address in any case.",
    .axes = {VB_UPDATE_PROBLEM, {"workgroup", "invocations", .min = 1, .max = 1024, .tunable = true}},
    .defaults = VB_CHOICES(
        "addresses=1,32,1024,32Ki,1Mi,n=1Mi,16Mi", "addresses=32,1024,32Ki,n=1Mi,layout=line",
        "n=1Mi,index=known", "type=u32,f32,n=1Mi,lanes=elected", "type=u32,u64,f32,addresses=1024,n=64Ki",
        "type=u64,f32,addresses=1,1024,n=1Mi", "type=u64,f32,addresses=1Mi,n=16Mi", "addresses=1Mi,n=128Mi",
        "op=min,exchange,addresses=1,1Mi,n=1Mi", "type=u64,f32,op=min,exchange,addresses=1024,n=1Mi",
        // On one address every success makes all the others retry, so this one is small.
        "op=add,cas,n=4096", "type=u32,u64,f32,op=cas,addresses=1024,n=256Ki", "op=cas,addresses=1Mi,n=1Mi"),
    .plan = plan_global,
    VB_UPDATE_COMMON,
    .traits.headlines = VB_HEADLINES(
        {"atomic/global/type=u32,op=add,addresses=1048576,*", "u32 atomic add", .position = 150}),
    // On a GPU the smaller job is partly the cost of a dispatch.
    .traits.charts =
        VB_CHARTS({.cases = "atomic/global/type=u32,op=add,addresses=*,n=1048576",
                   .name = "atomics",
                   .position = 40,
                   .title = "Atomics by contention",
                   .caption = "The same number of additions, spread over more and more addresses.",
                   .heading = "1Mi atomic u32 additions in a buffer",
                   .along = "addresses",
                   .x_label = "Addresses that share them (fewer is more contention)",
                   .y_label = "Rate (additions/s)",
                   .larger_cases = "atomic/global/type=u32,op=add,addresses=*,n=16777216",
                   .larger_heading = "16Mi atomic u32 additions in a buffer"}),
    .never_tuned = "its workgroup size sets the contention",
};
