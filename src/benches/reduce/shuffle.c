#include "benches/reduce/reduce.h"

static void plan_shuffle(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_plan_require(plan, VB_SUBGROUP_SHUFFLE);
    vb_reduce_plan_tree(bench_case, plan, true);
}

const struct vb_bench vb_reduce_shuffle = {
    .name = "reduce/shuffle",
    .revision = 1,
    .summary = "A reduction by a subgroupShuffleXor butterfly.",
    .axes = {VB_REDUCE_SUBGROUP_AXES},
    .defaults = VB_CHOICES("n=64Ki,4Mi,64Mi,256Mi,finish=pass,atomic", "n=1000003,1Mi,16Mi",
                           "op=min,n=4Mi,finish=pass,atomic", "op=max,n=4Mi",
                           "type=f16,f64,u32,n=64Ki,4Mi,64Mi", "type=u32,op=sum,max,n=4Mi,finish=atomic"),
    .plan = plan_shuffle,
    VB_REDUCE_COMMON,
};
