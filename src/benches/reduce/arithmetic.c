#include "benches/reduce/reduce.h"

static void plan_arithmetic(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    vb_reduce_plan_tree(bench_case, plan, true);
}

const struct vb_bench vb_reduce_arithmetic = {
    .name = "reduce/arithmetic",
    .revision = 1,
    .summary = "A reduction by subgroupAdd, subgroupMin or subgroupMax.",
    .axes = {VB_REDUCE_SUBGROUP_AXES},
    .defaults =
        VB_CHOICES("n=64Ki,4Mi,256Mi", "n=4Mi,finish=atomic", "op=max,n=4Mi", "type=f16,f64,u32,n=64Ki,4Mi"),
    .plan = plan_arithmetic,
    VB_REDUCE_COMMON,
};
