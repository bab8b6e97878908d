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
    // This serves every kernel of the family.
    .traits.ceilings = VB_CEILINGS({"reduce/*", "memory/read/*", .same_size = true}),
    .traits.headlines =
        VB_HEADLINES({"reduce/shuffle/type=f32,op=sum,*", "f32 sum by shuffles", .position = 140,
                      .bandwidth = true, .ceiling = "of memory read at that size"}),
    .traits.charts = VB_CHARTS({.cases = "reduce/shuffle/type=f32,op=sum,n=*,finish=pass",
                                .name = "reduce",
                                .position = 20,
                                .title = "Reduction rate by size",
                                .caption = "The bytes of input that a sum takes in a second. Memory read, at "
                                           "the same size, is its ceiling.",
                                .heading = "f32 sum by subgroup shuffles",
                                .along = "n",
                                .x_label = "Array (elements)",
                                .y_label = "Rate (B/s)",
                                .even_only = true}),
};
