// The plan, the data and the check are those of matmul/tiled, for square f32 matrices.
#include "benches/matmul/matmul.h"
#include "benches/offload/offload.h"

extern const struct vb_bench vb_matmul_tiled;

static struct vb_case as_tiled(const struct vb_case *bench_case) {
    uint64_t n = bench_case->value[VB_OFFLOAD_N];
    return (struct vb_case){
        &vb_matmul_tiled,
        {[VB_MATMUL_TYPE] = VB_F32, [VB_MATMUL_M] = n, [VB_MATMUL_N] = n, [VB_MATMUL_K] = n}};
}

static double work_matmul(const struct vb_case *bench_case) {
    struct vb_case tiled = as_tiled(bench_case);
    return vb_matmul_work(&tiled);
}

static void plan_matmul(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_case tiled = as_tiled(bench_case);
    plan->config = tiled;
    vb_matmul_tiled.plan(&tiled, plan);
    plan->config = *bench_case;
    vb_offload_fit(plan);
}

static void fill_matmul(struct vb_job *job) {
    struct vb_case tiled = as_tiled(job->bench_case);
    struct vb_job inner = *job;
    inner.bench_case = &tiled;
    vb_matmul_fill(&inner);
}

static bool verify_matmul(struct vb_job *job, struct vb_error *error) {
    struct vb_case tiled = as_tiled(job->bench_case);
    struct vb_job inner = *job;
    inner.bench_case = &tiled;
    return vb_matmul_verify(&inner, error);
}

static const struct vb_offload offload = VB_OFFLOAD(vb_loop_matmul);

const struct vb_bench vb_offload_matmul = {
    .name = "offload/matmul",
    .revision = 1,
    .summary = "A whole f32 matmul by matmul/tiled, " VB_OFFLOAD_SUMMARY,
    .check = "As matmul/tiled: once on small integers, then after every run and after the C loop. Each job "
             "has new inputs.",
    .axes = {{"n", "rows and columns of each matrix", .min = 1, .max = 16384, .initial = 64, .safe = 64}},
    .defaults = VB_CHOICES("n=16,32,48,64,96,128,192,256,512,1024,2048"),
    .work_unit = "FLOP",
    .work_formula = "2 * n * n * n",
    .work = work_matmul,
    .plan = plan_matmul,
    .fill = fill_matmul,
    .verify = verify_matmul,
    .host = &offload.host,
    .primary = "total",
};
