#include "benches/reduce/reduce.h"

static void plan_shared(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_reduce_plan_tree(bench_case, plan, false);
}

const struct vb_bench vb_reduce_shared = {
    .name = "reduce/shared",
    .revision = 1,
    .summary = "A reduction by a tree in shared memory, with a barrier at each level.",
    .axes = {VB_REDUCE_TREE_AXES},
    .defaults =
        VB_CHOICES("n=64Ki,4Mi,256Mi", "n=4Mi,finish=atomic", "op=min,n=4Mi", "type=f16,f64,u32,n=64Ki,4Mi"),
    .plan = plan_shared,
    VB_REDUCE_COMMON,
};
