#include "benches/reduce/reduce.h"

static void plan_atomic(const struct vb_case *bench_case, struct vb_plan *plan) {
    enum { WORKGROUP = VB_REDUCE_FINISH, ITEMS };
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, 256), items = vb_plan_tune(plan, ITEMS, 4);
    vb_reduce_plan_buffers(bench_case, plan);
    uint32_t program = vb_plan_program(
        plan, (struct vb_program){
                  .shader = vb_reduce_shader(bench_case, plan,
                                             (enum vb_type)bench_case->value[VB_REDUCE_TYPE], true),
                  .constants = {workgroup, (uint32_t)bench_case->value[VB_REDUCE_OP], items},
              });
    uint64_t block = (uint64_t)workgroup * items;
    vb_reduce_dispatch(plan, program, 0, block, VB_REDUCE_INPUT, VB_REDUCE_RESULT);
    vb_reduce_dispatch(plan, program, bench_case->value[VB_REDUCE_N], block, VB_REDUCE_INPUT,
                       VB_REDUCE_RESULT);
}

const struct vb_bench vb_reduce_atomic = {
    .name = "reduce/atomic",
    .revision = 2,
    .summary = "The baseline: a reduction by one atomic an element, all on one address. The compiler is not "
               "told that the lanes share it, but some hardware merges their atomics itself.",
    .axes = {VB_REDUCE_PROBLEM, VB_REDUCE_TUNABLES},
    .defaults = VB_CHOICES("type=f32,u32,n=64Ki,4Mi", "type=f16,f64,n=64Ki", "type=f32,u32,op=max,n=64Ki"),
    .plan = plan_atomic,
    VB_REDUCE_COMMON,
};
