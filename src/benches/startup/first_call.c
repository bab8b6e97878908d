// The first matmul of a process, from before the loader is opened until the product is back on the host.
#include "base/system.h"
#include "benches/matmul/matmul.h"
#include "gpu/submit.h"
#include "harness/call.h"
#include "harness/host.h"
#include "plan/case.h"

#include <stdlib.h>

extern const struct vb_bench vb_matmul_naive, vb_startup_warmed_call;

enum { N };

// The whole and each part have clock readings of their own, so the rest is what no part accounts for.
struct parts {
    double loader, instance, device, warmup, allocation, upload, record, submit, download;
};

struct first_call {
    struct vb_application application;
    struct vb_call matmul, empty;
    bool warmed;
    double started; // the part that is being timed
    struct parts parts;
};

static struct vb_case matmul_of(const struct vb_case *bench_case) {
    struct vb_case matmul = vb_case_initial(&vb_matmul_naive);
    matmul.value[VB_MATMUL_M] = matmul.value[VB_MATMUL_N] = matmul.value[VB_MATMUL_K] = bench_case->value[N];
    return matmul;
}

static void plan_first_call(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_case own = *bench_case, matmul = matmul_of(bench_case);
    struct vb_caps caps = plan->caps;
    struct vb_error left_in_plan;
    caps.max_invocations = VB_MIN(caps.max_invocations, 128); // as vb_call_prepare will have it
    vb_plan_build(plan, &matmul, &caps, &left_in_plan);
    plan->config = own;
}

static void plan_empty(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    struct vb_program program = {.shader = vb_plan_shader(plan, "startup/empty"), .constants = {1}};
    vb_plan_dispatch(plan, &plan->iteration, (struct vb_dispatch){vb_plan_program(plan, program), 1});
}

static bool end_part(const struct first_call *first, double *ns, bool ok) {
    *ns = vb_now() - first->started;
    return ok;
}

#define TIMED(first, part, step) ((first)->started = vb_now(), end_part(first, &(first)->parts.part, step))

static bool warm_up(struct first_call *first, uint32_t salt, struct vb_error *error) {
    return vb_call_allocate(&first->empty, &first->application.gpu, error) &&
           vb_workload_compile(&first->empty.workload, salt, error) && vb_call_dispatch(&first->empty, error);
}

static bool call_once(struct first_call *first, const struct vb_settings *settings, uint32_t salt,
                      struct vb_error *error) {
    struct vb_application *application = &first->application;
    struct vb_call *call = &first->matmul;
    return TIMED(first, loader, vb_loader_open(error)) &&
           TIMED(first, instance, vb_instance_create(&application->instance, error)) &&
           TIMED(first, device, vb_application_open(application, settings, NULL, error)) &&
           (!first->warmed || TIMED(first, warmup, warm_up(first, salt, error))) &&
           TIMED(first, allocation, vb_call_allocate(call, &application->gpu, error)) &&
           vb_workload_compile(&call->workload, salt, error) &&
           TIMED(first, upload, vb_call_upload(call, error)) &&
           TIMED(first, record, vb_call_record(call, error)) &&
           TIMED(first, submit, vb_gpu_run(&application->gpu, call->commands, NULL, error)) &&
           TIMED(first, download, vb_call_download(call, error));
}

static void read_parts(const struct first_call *first, double total, struct vb_readings *readings) {
    const struct parts *parts = &first->parts;
    const struct vb_pipeline *pipeline = first->matmul.workload.pipelines;
    double rest = total;
    vb_read_time(readings, "total", total);
    rest -= vb_read_time(readings, "loader", parts->loader)->value;
    rest -= vb_read_time(readings, "instance", parts->instance)->value;
    rest -= vb_read_time(readings, "device", parts->device)->value;
    if (first->warmed)
        rest -= vb_read_time(readings, "warmup", parts->warmup)->value;
    rest -= vb_read_time(readings, "allocation", parts->allocation)->value;
    rest -= vb_read_time(readings, "shader_module", pipeline->module_ns)->value;
    rest -= vb_read_time(readings, "pipeline", pipeline->ns - pipeline->module_ns)->value;
    rest -= vb_read_time(readings, "upload", parts->upload)->value;
    rest -= vb_read_time(readings, "record", parts->record)->value;
    rest -= vb_read_time(readings, "first_submit", parts->submit)->value;
    rest -= vb_read_time(readings, "download", parts->download)->value;
    vb_read_time(readings, "rest", rest);
}

static bool measure(struct first_call *first, const struct vb_settings *settings, uint32_t salt,
                    struct vb_readings *readings, struct vb_error *error) {
    struct vb_call *call = &first->matmul;
    double start = vb_now();
    if (!call_once(first, settings, salt, error))
        return false;
    read_parts(first, vb_now() - start, readings);
    if (!vb_matmul_naive.verify(&call->job, error) || !vb_call_poison(call, error) ||
        !TIMED(first, submit, vb_gpu_run(&first->application.gpu, call->commands, NULL, error)))
        return false;
    struct vb_reading *second = vb_read_time(readings, "second_submit", first->parts.submit);
    VB_COPY(second->text, "comes after the first call, and is no part of the total");
    return vb_call_check(call, error);
}

static bool run_first_call(const struct vb_case *bench_case, const struct vb_settings *settings,
                           const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                           struct vb_error *error) {
    static const struct vb_bench empty = {.name = "startup/empty", .plan = plan_empty};
    struct vb_case matmul = matmul_of(bench_case);
    struct first_call *first = calloc(1, sizeof *first);
    if (!first)
        return vb_fail_memory(error);
    first->warmed = bench_case->bench == &vb_startup_warmed_call;
    // Poisoning C would be a submit ahead of the first. Instead the inputs are new to each process, so no
    // product that an earlier one left in memory can pass.
    bool ok = vb_call_prepare(&first->matmul, &matmul, settings->seed ^ subprocess->salt, error) &&
              vb_call_prepare(&first->empty, &(struct vb_case){&empty}, 0, error) &&
              measure(first, settings, subprocess->salt, readings, error);
    vb_call_destroy(&first->matmul);
    vb_call_destroy(&first->empty);
    vb_application_close(&first->application);
    free(first);
    return ok;
}

static const struct vb_host_bench host = {
    .verifies = true, .sample = vb_host_sample_fresh, .in_fresh_process = run_first_call};

// No prediction guards these cases. At the largest size a submit is still far from any watchdog.
#define COMMON                                                                                               \
    .revision = 1, .check = "Both products: every row by a random projection, and 64 elements directly.",    \
    .axes = {{"n", "rows and columns of each matrix", .min = 1, .max = 1024, .initial = 256,                 \
              .contrast = true}},                                                                            \
    .plan = plan_first_call, .host = &host, .primary = "total"

const struct vb_bench vb_startup_first_call = {
    .name = "startup/first_call",
    .summary =
        "A fresh process's first naive f32 matmul with no shader cache, in parts; then a second submit.",
    .defaults = VB_CHOICES("n=64,256"),
    COMMON,
};

const struct vb_bench vb_startup_warmed_call = {
    .name = "startup/warmed_call",
    .summary = "The same first call, with an empty kernel compiled and run as soon as there is a device.",
    .defaults = VB_CHOICES("n=256"),
    COMMON,
};
