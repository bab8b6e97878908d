// The plan, the data and the check are those of matmul/tiled, for square f32 matrices.
#include "benches/matmul/matmul.h"
#include "benches/offload/blas_library.h"
#include "benches/offload/offload.h"

extern const struct vb_bench vb_matmul_tiled;

static void plan_matmul(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_case tiled = vb_matmul_square(&vb_matmul_tiled, bench_case);
    plan->config = tiled;
    vb_matmul_tiled.plan(&tiled, plan);
    plan->config = *bench_case;
    vb_offload_fit(plan);
}

const struct vb_bench vb_offload_matmul = {
    .name = "offload/matmul",
    .revision = 1,
    .summary =
        "A whole f32 matmul by matmul/tiled, " VB_OFFLOAD_SUMMARY
        " blas is the system's BLAS on all cores; " VB_BLAS_VARIABLE " names another library, or none.",
    .check = "As matmul/tiled: once on small integers, then after every run and after the C loop. The BLAS "
             "is checked in the same way. Each job has new inputs.",
    .axes = {{"n", "rows and columns of each matrix", .min = 1, .max = 16384, .initial = 64, .safe = 64}},
    .defaults = VB_CHOICES("n=16,32,48,64,96,128,192,256,512,1024,2048"),
    .work_unit = "FLOP",
    .work_formula = "2 * n * n * n",
    .work = vb_matmul_work,
    .plan = plan_matmul,
    .fill = vb_matmul_fill,
    .verify = vb_matmul_verify,
    .host = &vb_matmul_offload.host,
    .primary = "total",
};
