// One tiny dispatch, as the first work of a queue or of a device, and on a queue that has been used.
#include "base/system.h"
#include "benches/pipeline/mix.h"
#include "harness/call.h"
#include "harness/host.h"

// The dispatches, in the order in which they run. Each has a new buffer and a new command buffer, so only the
// queue differs.
enum { FIRST_QUEUE, REUSED, SECOND_QUEUE, SECOND_DEVICE, TURNS };

struct queues_state {
    struct vb_gpu gpu, second_device;
    struct vb_call calls[TURNS];
    uint32_t salt;
    struct vb_readings *readings;
};

// Allocates and dispatches. A later turn on the first device borrows the first turn's pipeline, which has
// already run.
static bool take_turn(struct queues_state *queues, size_t turn, struct vb_gpu *gpu, struct vb_error *error) {
    static const char *const names[TURNS] = {"first_queue", "reused", "second_queue", "second_device"};
    struct vb_call *call = &queues->calls[turn];
    bool borrows = turn == REUSED || turn == SECOND_QUEUE;
    bool ok = vb_call_allocate(call, gpu, error);
    if (borrows)
        call->workload.pipelines[0] = queues->calls[FIRST_QUEUE].workload.pipelines[0];
    else
        ok = ok && vb_workload_compile(&call->workload, queues->salt, error);
    struct vb_reading *reading = vb_read_time(queues->readings, names[turn], 0);
    ok = ok && vb_call_time(call, &reading->value, error);
    if (borrows)
        call->workload.pipelines[0].handle = VK_NULL_HANDLE;
    queues->gpu.stuck |= gpu->stuck;
    return ok;
}

static bool use_second_queue(struct queues_state *queues, struct vb_error *error) {
    struct vb_gpu *second = vb_gpu_queue(&queues->gpu, VB_SECOND_COMPUTE_QUEUE);
    if (!second) {
        vb_read_missing(queues->readings, "second_queue", "the device has only one compute queue");
        return true;
    }
    vb_read_fact(queues->readings, "second_family", second->family);
    return take_turn(queues, SECOND_QUEUE, second, error);
}

static bool use_second_device(struct queues_state *queues, const struct vb_settings *settings,
                              struct vb_error *error) {
    queues->second_device.physical = queues->gpu.physical;
    double start = vb_now();
    bool ok = vb_gpu_create(&queues->second_device, settings, NULL, error);
    double created = vb_now();
    ok = ok && take_turn(queues, SECOND_DEVICE, &queues->second_device, error);
    vb_read_time(queues->readings, "its_creation", created - start);
    vb_read_time(queues->readings, "its_pipeline", queues->calls[SECOND_DEVICE].workload.pipelines[0].ns);
    return ok;
}

static bool run_queues(const struct vb_case *bench_case, const struct vb_settings *settings,
                       const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                       struct vb_error *error) {
    static const bool wanted[VB_QUEUE_COUNT] = {[VB_SECOND_COMPUTE_QUEUE] = true};
    struct queues_state queues = {.salt = subprocess->salt, .readings = readings};
    bool ok = true;
    // Poisoning an output would be a queue's first work. Instead each turn has a result that is new.
    for (uint32_t turn = 0; ok && turn < TURNS; turn++) {
        ok = vb_call_prepare(&queues.calls[turn], bench_case, settings->seed, error);
        vb_mix_vary(&queues.calls[turn].workload.plan, subprocess->salt, turn);
    }
    ok = ok && vb_gpu_create(&queues.gpu, settings, wanted, error);
    ok = ok && take_turn(&queues, FIRST_QUEUE, &queues.gpu, error);
    ok = ok && take_turn(&queues, REUSED, &queues.gpu, error);
    ok = ok && use_second_queue(&queues, error);
    ok = ok && use_second_device(&queues, settings, error);
    for (size_t turn = 0; turn < TURNS; turn++)
        vb_call_destroy(&queues.calls[turn]);
    vb_gpu_destroy(&queues.second_device);
    vb_gpu_destroy(&queues.gpu);
    return ok;
}

static const struct vb_host_bench host = {.sample = vb_host_sample_fresh, .in_fresh_process = run_queues};

const struct vb_bench vb_startup_queues = {
    .name = "startup/queues",
    .revision = 1,
    .summary = "A tiny dispatch in a fresh process: the first of all, one on the same queue, the first on a "
               "second queue, and the first on a second logical device.",
    .check = VB_MIX_CHECK,
    .defaults = VB_CHOICES(""),
    .plan = vb_mix_plan,
    .verify = vb_mix_verify,
    .host = &host,
    .primary = "second_device",
};
