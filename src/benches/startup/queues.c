// One tiny dispatch, as the first work of a queue or of a device, and on a queue that has been used.
#include "base/system.h"
#include "benches/pipeline/mix.h"
#include "harness/call.h"
#include "harness/host.h"

// The dispatches, in the order in which they run. Each has a new buffer and a new command buffer, so only the
// queue differs.
enum { FIRST_QUEUE, REUSED, SECOND_QUEUE, SECOND_DEVICE, TURNS };

struct queues_state {
    struct vb_application application;
    struct vb_gpu second_queue, second_device;
    struct vb_call calls[TURNS];
    uint32_t salt;
};

static void plan_queues(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    vb_mix_plan(plan, VB_MIX_TINY);
}

static bool dispatch(struct vb_call *call, const char *name, struct vb_readings *readings,
                     struct vb_error *error) {
    double start = vb_now();
    if (!vb_call_dispatch(call, error))
        return false;
    vb_read_time(readings, name, vb_now() - start);
    return vb_call_check(call, error);
}

// Dispatches with the first turn's pipeline, which has already run.
static bool dispatch_again(struct queues_state *queues, size_t turn, struct vb_gpu *gpu, const char *name,
                           struct vb_readings *readings, struct vb_error *error) {
    struct vb_call *call = &queues->calls[turn];
    call->workload.pipelines[0] = queues->calls[FIRST_QUEUE].workload.pipelines[0];
    bool ok = vb_call_allocate(call, gpu, error);
    ok = ok && dispatch(call, name, readings, error);
    call->workload.pipelines[0].handle = VK_NULL_HANDLE;
    queues->application.gpu.stuck |= gpu->stuck;
    return ok;
}

static bool use_first_device(struct queues_state *queues, struct vb_readings *readings,
                             struct vb_error *error) {
    struct vb_gpu *gpu = &queues->application.gpu;
    struct vb_call *first = &queues->calls[FIRST_QUEUE];
    bool ok = vb_call_allocate(first, gpu, error);
    ok = ok && vb_workload_compile(&first->workload, queues->salt, error);
    ok = ok && dispatch(first, "first_queue", readings, error);
    ok = ok && dispatch_again(queues, REUSED, gpu, "reused", readings, error);
    if (!ok)
        return false;
    if (!queues->second_queue.device) {
        vb_read_missing(readings, "second_queue", "the device has only one compute queue");
        return true;
    }
    vb_read_fact(readings, "second_family", queues->second_queue.family);
    return dispatch_again(queues, SECOND_QUEUE, &queues->second_queue, "second_queue", readings, error);
}

static bool use_second_device(struct queues_state *queues, struct vb_readings *readings,
                              struct vb_error *error) {
    const struct vb_gpu *gpu = &queues->application.gpu;
    struct vb_call *call = &queues->calls[SECOND_DEVICE];
    struct vb_gpu_params params = {gpu->physical, (int)gpu->family};
    double start = vb_now();
    bool ok = vb_gpu_create(&queues->second_device, &params, error);
    double created = vb_now();
    ok = ok && vb_call_allocate(call, &queues->second_device, error);
    ok = ok && vb_workload_compile(&call->workload, queues->salt, error);
    ok = ok && dispatch(call, "second_device", readings, error);
    vb_read_time(readings, "its_creation", created - start);
    vb_read_time(readings, "its_pipeline", call->workload.pipelines[0].ns);
    return ok;
}

static bool run_queues(const struct vb_case *bench_case, const struct vb_settings *settings,
                       const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                       struct vb_error *error) {
    struct queues_state queues = {.salt = subprocess->salt};
    bool ok = true;
    // Poisoning an output would be a queue's first work. Instead each turn has a result that is new.
    for (uint32_t turn = 0; ok && turn < TURNS; turn++) {
        ok = vb_call_prepare(&queues.calls[turn], bench_case, settings->seed, error);
        vb_mix_vary(&queues.calls[turn].workload.plan, subprocess->salt, turn);
    }
    ok = ok && vb_application_open(&queues.application, settings, &queues.second_queue, error);
    ok = ok && use_first_device(&queues, readings, error);
    ok = ok && use_second_device(&queues, readings, error);
    queues.application.gpu.stuck |= queues.second_device.stuck;
    queues.second_queue.stuck |= queues.application.gpu.stuck;
    for (size_t turn = 0; turn < TURNS; turn++)
        vb_call_destroy(&queues.calls[turn]);
    vb_gpu_destroy(&queues.second_device);
    vb_gpu_destroy(&queues.second_queue);
    vb_application_close(&queues.application);
    return ok;
}

static const struct vb_host_bench host = {
    .verifies = true, .sample = vb_host_sample_fresh, .in_fresh_process = run_queues};

const struct vb_bench vb_startup_queues = {
    .name = "startup/queues",
    .revision = 1,
    .summary = "A tiny dispatch in a fresh process: the first of all, one on the same queue, the first on a "
               "second queue, and the first on a second logical device.",
    .check = VB_MIX_CHECK,
    .defaults = VB_CHOICES(""),
    .plan = plan_queues,
    .verify = vb_mix_verify,
    .host = &host,
    .primary = "second_device",
};
