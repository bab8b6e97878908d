#include "harness/context.h"

#include "gpu/cache.h"
#include "gpu/placement.h"
#include "shaders/harness/evict.h"

#include <math.h>
#include <stdlib.h>

static void plan_eviction(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    // 256 MiB is twice the largest cache on any GPU today.
    uint64_t bytes = VB_MIN(256 * VB_MIB, VB_MIN(plan->caps.max_storage_range, plan->caps.memory / 4));
    uint64_t groups = bytes / ((uint64_t)VB_EVICT_WORKGROUP * VB_EVICT_LOADS * VB_EVICT_STRIDE);
    struct vb_evict_push push = {.groups = (uint32_t)groups};
    vb_plan_buffer(plan, VB_SCRATCH, bytes / 4, 4);
    struct vb_program program = {vb_plan_shader(plan, "harness/evict"), .constants = {VB_EVICT_WORKGROUP}};
    vb_plan_kernel(plan, program, groups, &push, sizeof push);
}

static bool create_evictor(struct vb_context *context, struct vb_error *error) {
    static const struct vb_bench bench = {.name = "harness/evict", .plan = plan_eviction};
    struct vb_workload *evictor = &context->evictor;
    evictor->gpu = &context->gpu;
    bool ok = vb_plan_build(&evictor->plan, &(struct vb_case){.bench = &bench}, &context->caps, error);
    ok = ok && vb_workload_allocate(evictor, error);
    ok = ok && vb_workload_compile(evictor, VB_NO_SALT, error);
    if (!ok)
        return false;
    context->caps.memory -= vb_plan_bytes(&evictor->plan);
    // Pages that were never written can all be one page of zeros, which would evict nothing.
    return vb_workload_poison(evictor, &context->staging.commands, true, error);
}

// Creates what running a plan needs, beyond the device.
static bool prepare_to_run(struct vb_context *context, struct vb_error *error) {
    bool ok = vb_cache_create(&context->gpu, context->settings.pipeline_cache, &context->notes, error);
    ok = ok && vb_staging_create(&context->staging, &context->gpu, 16 * VB_MIB, error);
    ok = ok && vb_timer_calibrate(&context->timer, &context->gpu, error);
    if (ok && context->settings.sampling.cold_cache)
        ok = create_evictor(context, error);
    return ok;
}

bool vb_context_open(struct vb_context *context, const struct vb_settings *settings, struct vb_error *error) {
    *context = (struct vb_context){.settings = *settings};
    bool queues[VB_QUEUE_COUNT];
    for (size_t i = 0; i < VB_QUEUE_COUNT; i++)
        queues[i] = true;
    bool ok = vb_gpu_create(&context->gpu, settings, queues, error);
    const struct vb_physical *physical = context->gpu.physical;
    if (!physical)
        return false;
    context->caps = physical->caps;
    for (size_t i = VB_FIRST_FEATURE_ON_REQUEST; i < VB_FEATURE_COUNT; i++)
        context->caps.has[i] &= settings->wanted[i];
    context->settings.sampling.warm_up_ns = vb_warm_up_limit(settings, &context->caps);
    if (ok && settings->sampling.rounds)
        ok = prepare_to_run(context, error);
    // This comes last, so that the timer's and the evictor's buffers stay in device-local memory.
    ok = ok && vb_gpu_place_buffers(&context->gpu, &settings->sampling, &context->caps, error);
    if (!ok && error->code != VB_ERR_USAGE && error->code != VB_ERR_FILE)
        vb_error_set(error, VB_ERR_NO_DEVICE, "%s cannot be used: %s", physical->properties.deviceName,
                     error->message);
    return ok;
}

void vb_context_close(struct vb_context *context) {
    json_decref(context->statistics);
    context->statistics = NULL;
    vb_text_free(&context->notes);
    vb_sensors_close(&context->sensors);
    vb_workload_destroy(&context->evictor);
    free(context->host_copies);
    context->host_copies = NULL;
    vb_staging_destroy(&context->staging);
    vb_gpu_destroy(&context->gpu);
}

const struct vb_timer *vb_context_timer(struct vb_context *context, enum vb_queue queue,
                                        struct vb_error *error) {
    if (queue == VB_MAIN_QUEUE)
        return &context->timer;
    struct vb_timer *timer = &context->other_timers[queue];
    if (timer->gpu || vb_timer_calibrate(timer, vb_gpu_queue(&context->gpu, queue), error))
        return timer;
    timer->gpu = NULL; // so that the next case checks the clock again
    return NULL;
}

bool vb_context_describe(const struct vb_context *context, struct vb_device_info *device) {
    const struct vb_timer *timer = &context->timer;
    bool ok = vb_describe_device(device, &context->gpu.instance, context->gpu.physical);
    device->queue_family = context->gpu.family;
    device->has_queue_family = true;
    VB_COPY(device->wait, context->gpu.poll ? "poll" : "block");
    device->timestamps.bits = timer->format.bits;
    device->timestamps.has_period = isfinite(timer->format.period);
    device->timestamps.period_ns = device->timestamps.has_period ? timer->format.period : 0;
    device->timestamps.query_pair_ns = timer->query_pair_ns;
    VB_COPY(device->timestamps.distrusted, timer->distrust);
    return ok;
}

void vb_context_show_life(const struct vb_context *context, size_t sample) {
    if (sample % 8 == 7)
        vb_gpu_notify(&context->gpu, VB_WORK_ENDS);
}
