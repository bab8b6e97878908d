#include "shaders/offload/add.h"
#include "benches/kernel.h"
#include "benches/offload/offload.h"

#include <math.h>

static double work_add(const struct vb_case *bench_case) {
    return 12 * (double)bench_case->value[VB_OFFLOAD_N];
}

static void plan_add(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_add_push push = {.words = (uint32_t)vb_div_up(bench_case->value[VB_OFFLOAD_N], 4)};
    uint32_t workgroup = VB_MIN(256, plan->caps.max_invocations);
    for (size_t i = 0; i < VB_ARRAYS; i++)
        vb_plan_buffer(plan, i == VB_ARRAY_C ? VB_OUTPUT : VB_INPUT, push.words, 16);
    struct vb_program program = {.shader = vb_plan_shader(plan, "offload/add"), .constants = {workgroup}};
    vb_plan_kernel(plan, program, vb_div_up(push.words, workgroup), &push, sizeof push);
    vb_offload_fit(plan);
}

static void fill_add(struct vb_job *job) {
    uint64_t random = job->seed;
    for (size_t i = VB_ARRAY_A; i <= VB_ARRAY_B; i++)
        vb_numbers_fill(VB_F32, job->data[i], job->plan->buffers[i].size / 4, false, &random);
}

// A sum is below 2, so it is off by at most one unit in the last place, whichever way the device rounds.
static bool verify_add(struct vb_job *job, struct vb_error *error) {
    const float *a = job->data[VB_ARRAY_A], *b = job->data[VB_ARRAY_B], *c = job->data[VB_ARRAY_C];
    for (uint64_t i = 0, n = job->bench_case->value[VB_OFFLOAD_N]; i < n; i++)
        if (!(fabs((double)a[i] + b[i] - c[i]) <= VB_EPSILON))
            return vb_wrong(error, "c[%" PRIu64 "] is %.9g, not %.9g", i, c[i], (double)a[i] + b[i]);
    return true;
}

const struct vb_bench vb_offload_add = {
    .name = "offload/add",
    .revision = 1,
    .summary = "A whole f32 vector add, " VB_OFFLOAD_SUMMARY,
    .check = "Every element, after every run and after the C loop. Each job has new inputs.",
    .axes = {{"n", "elements", .min = 1, .max = 256 * VB_MIB, .initial = 1024, .safe = 64 * VB_KIB}},
    .defaults = VB_CHOICES("n=1024,16Ki,64Ki,128Ki,256Ki,512Ki,1Mi,4Mi,16Mi"),
    .work_unit = "B",
    .work_formula = "3 * 4 * n",
    .work = work_add,
    .plan = plan_add,
    .fill = fill_add,
    .verify = verify_add,
    .host = &vb_add_offload.host,
    .primary = "total",
    .traits.metric_orders = VB_METRIC_ORDERS(
        {"offload/*",
         "allocate upload dispatch download free kernel warm resident c_loop blas pipeline first_job"}),
};
