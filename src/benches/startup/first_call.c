// The first matmul of a process, from before the loader is opened until the product is back on the host.
#include "base/system.h"
#include "benches/matmul/matmul.h"
#include "harness/call.h"
#include "harness/host.h"

extern const struct vb_bench vb_matmul_naive, vb_startup_warmed_call;

struct first_call_state {
    struct vb_gpu gpu;
    struct vb_call matmul, empty;
    bool warmed;
    struct vb_readings *readings;
    double part_start;
};

static void plan_first_call(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_case own = *bench_case, matmul = vb_matmul_square(&vb_matmul_naive, bench_case);
    struct vb_caps caps = plan->caps;
    struct vb_error left_in_plan;
    caps.max_invocations = VB_MIN(caps.max_invocations, 128); // the limit with which vb_call_prepare plans
    vb_plan_build(plan, &matmul, &caps, &left_in_plan);
    plan->config = own;
}

static void plan_empty(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    struct vb_program program = {.shader = vb_plan_shader(plan, "startup/empty"), .constants = {1}};
    vb_plan_kernel(plan, program, 1, NULL, 0);
}

// Reports the time since the last part ended, or since `part_start` was set, and starts the next part.
static void end_part(struct first_call_state *state, const char *name) {
    vb_read_time(state->readings, name, vb_now() - state->part_start);
    state->part_start = vb_now();
}

static bool warm_up(struct first_call_state *state, uint32_t salt, struct vb_error *error) {
    bool ok = vb_call_allocate(&state->empty, &state->gpu, error);
    ok = ok && vb_workload_compile(&state->empty.workload, salt, error);
    ok = ok && vb_call_record(&state->empty, error);
    return ok && vb_gpu_run(&state->gpu, state->empty.commands, NULL, error);
}

static bool call_once(struct first_call_state *state, const struct vb_settings *settings, uint32_t salt,
                      struct vb_error *error) {
    struct vb_call *call = &state->matmul;
    const struct vb_pipeline *pipeline = call->workload.pipelines;
    state->part_start = vb_now();
    bool ok = vb_loader_open(error);
    end_part(state, "loader");
    ok = ok && vb_instance_create(&state->gpu.instance, error);
    end_part(state, "instance");
    ok = ok && vb_gpu_create(&state->gpu, settings, NULL, error);
    end_part(state, "device");
    if (ok && state->warmed) {
        ok = warm_up(state, salt, error);
        end_part(state, "warmup");
    }
    ok = ok && vb_call_allocate(call, &state->gpu, error);
    end_part(state, "allocation");
    ok = ok && vb_workload_compile(&call->workload, salt, error);
    vb_read_time(state->readings, "shader_module", pipeline->module_ns);
    vb_read_time(state->readings, "pipeline", pipeline->ns - pipeline->module_ns);
    state->part_start = vb_now();
    ok = ok && vb_call_upload(call, error);
    end_part(state, "upload");
    ok = ok && vb_call_record(call, error);
    end_part(state, "record");
    ok = ok && vb_gpu_run(&state->gpu, call->commands, NULL, error);
    end_part(state, "first_submit");
    ok = ok && vb_call_download(call, error);
    end_part(state, "download");
    return ok;
}

static bool measure(struct first_call_state *state, const struct vb_settings *settings, uint32_t salt,
                    struct vb_error *error) {
    struct vb_readings *readings = state->readings;
    struct vb_call *call = &state->matmul;
    struct vb_reading *total = vb_read_time(readings, "total", 0);
    double start = vb_now();
    if (!call_once(state, settings, salt, error))
        return false;
    total->value = vb_now() - start;
    // The total and each part have their own clock readings, so the rest is what no part accounts for.
    double rest = total->value;
    for (const struct vb_reading *part = total + 1; part < readings->list + readings->count; part++)
        rest -= part->value;
    vb_read_time(readings, "rest", rest);

    bool ok = vb_matmul_naive.verify(&call->job, error);
    ok = ok && vb_call_poison(call, error);
    start = vb_now();
    ok = ok && vb_gpu_run(&state->gpu, call->commands, NULL, error);
    struct vb_reading *second = vb_read_time(readings, "second_submit", vb_now() - start);
    VB_COPY(second->text, "comes after the first call, and is no part of the total");
    return ok && vb_call_check(call, error);
}

static bool run_first_call(const struct vb_case *bench_case, const struct vb_settings *settings,
                           const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                           struct vb_error *error) {
    static const struct vb_bench empty = {.name = "startup/empty", .plan = plan_empty};
    struct vb_case matmul = vb_matmul_square(&vb_matmul_naive, bench_case);
    struct first_call_state state = {.warmed = bench_case->bench == &vb_startup_warmed_call,
                                     .readings = readings};
    // Poisoning C would be a submit ahead of the first. Instead the inputs are new to each process, so no
    // product that an earlier one left in memory can pass.
    bool ok = vb_call_prepare(&state.matmul, &matmul, settings->seed ^ subprocess->salt, error);
    ok = ok && vb_call_prepare(&state.empty, &(struct vb_case){&empty}, 0, error);
    ok = ok && measure(&state, settings, subprocess->salt, error);
    vb_call_destroy(&state.matmul);
    vb_call_destroy(&state.empty);
    vb_gpu_destroy(&state.gpu);
    return ok;
}

static const struct vb_host_bench host = {.sample = vb_host_sample_fresh, .in_fresh_process = run_first_call};

// The time of these cases is not predicted. Even the largest takes far less than any watchdog allows.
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
    .traits.metric_orders = VB_METRIC_ORDERS(
        {"startup/*",
         "loader instance device warmup allocation shader_module pipeline upload record first_submit "
         "download rest second_submit first_queue reused second_device its_creation its_pipeline"}),
};

const struct vb_bench vb_startup_warmed_call = {
    .name = "startup/warmed_call",
    .summary = "The same first call, with an empty kernel compiled and run as soon as there is a device.",
    .defaults = VB_CHOICES("n=256"),
    COMMON,
};
