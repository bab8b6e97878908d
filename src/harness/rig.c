#include "harness/rig.h"

#include "gpu/cache.h"
#include "gpu/commands.h"
#include "gpu/describe.h"
#include "result/json.h"
#include "shaders/harness/evict.h"

#include <math.h>

static void plan_eviction(const struct vb_case *test, struct vb_plan *plan) {
    (void)test;
    // Twice the largest cache on any GPU today, where the device allows it.
    uint64_t bytes = VB_MIN(256 * VB_MIB, VB_MIN(plan->caps.max_storage_range, plan->caps.memory / 4));
    uint64_t groups = bytes / ((uint64_t)VB_EVICT_WORKGROUP * VB_EVICT_LOADS * VB_EVICT_STRIDE);
    struct vb_evict_push push = {.groups = (uint32_t)groups};
    uint32_t buffer = vb_plan_buffer(plan, VB_SCRATCH, bytes / 4, 4);
    uint32_t program =
        vb_plan_program(plan, (struct vb_program){.shader = vb_plan_shader(plan, "harness/evict"),
                                                  .constants = {VB_EVICT_WORKGROUP}});
    vb_plan_dispatch(plan, &plan->body,
                     (struct vb_dispatch){program, groups, VB_BIND(buffer), VB_PUSH(push)});
}

static bool create_evictor(struct vb_rig *rig, struct vb_error *error) {
    static const struct vb_bench bench = {.name = "harness/evict", .plan = plan_eviction};
    struct vb_workload *evictor = &rig->evictor;
    evictor->gpu = &rig->gpu;
    VkCommandBuffer *commands = &rig->staging.commands;
    if (!vb_plan_build(&evictor->plan, &(struct vb_case){.bench = &bench}, &rig->caps, error) ||
        !vb_workload_allocate(evictor, error) || !vb_workload_compile(evictor, VB_NO_SALT, error) ||
        !vb_commands_begin(&rig->gpu, commands, error))
        return false;
    rig->caps.memory -= vb_plan_bytes(&evictor->plan);
    // Pages that were never written can all be one page of zeros, which would evict nothing.
    vb_workload_record_poison(evictor, *commands, true);
    return vb_commands_end(&rig->gpu, *commands, error) && vb_gpu_run(&rig->gpu, *commands, NULL, error);
}

static bool equip(struct vb_rig *rig, struct vb_error *error) {
    return vb_cache_create(&rig->gpu, rig->settings.pipeline_cache, &rig->notes, error) &&
           vb_staging_create(&rig->staging, &rig->gpu, 16 * VB_MIB, error) &&
           vb_timer_calibrate(&rig->timer, &rig->gpu, error) &&
           (!rig->settings.cold_cache || create_evictor(rig, error));
}

static bool open_rig(struct vb_rig *rig, const struct vb_settings *settings, bool runs,
                     struct vb_error *error) {
    *rig = (struct vb_rig){.settings = *settings};
    if (!vb_instance_create(&rig->instance, error))
        return false;
    const struct vb_physical *physical = vb_instance_pick(&rig->instance, settings->device, error);
    if (!physical)
        return false;
    rig->caps = physical->caps;
    for (size_t i = VB_FIRST_RECIPE_FEATURE; i < VB_FEATURE_COUNT; i++)
        rig->caps.has[i] &= settings->wanted[i];
    rig->settings.warm_up = vb_warm_up_limit(settings, &rig->caps);
    bool created = vb_gpu_create(&rig->gpu, physical, settings->queue_family, settings->wanted, error);
    rig->gpu.wait_limit = settings->wait_limit;
    if (created && (!runs || equip(rig, error)))
        return true;
    if (error->code != VB_ERR_USAGE && error->code != VB_ERR_FILE)
        vb_error_set(error, VB_ERR_NO_DEVICE, "%s cannot be used: %s", physical->properties.deviceName,
                     error->message);
    return false;
}

bool vb_rig_open(struct vb_rig *rig, const struct vb_settings *settings, struct vb_error *error) {
    return open_rig(rig, settings, true, error);
}

bool vb_rig_open_compiler(struct vb_rig *rig, const struct vb_settings *settings, struct vb_error *error) {
    return open_rig(rig, settings, false, error);
}

void vb_rig_close(struct vb_rig *rig) {
    json_decref(rig->statistics);
    rig->statistics = NULL;
    vb_text_free(&rig->notes);
    vb_workload_destroy(&rig->evictor);
    vb_host_copies_free(&rig->copies);
    vb_staging_destroy(&rig->staging);
    vb_gpu_destroy(&rig->gpu);
    if (rig->gpu.stuck)
        rig->instance.handle = VK_NULL_HANDLE; // it still has a device
    vb_instance_destroy(&rig->instance);
}

json_t *vb_rig_describe(const struct vb_rig *rig) {
    const struct vb_timer *timer = &rig->timer;
    json_t *device = vb_describe_device(&rig->instance, rig->gpu.physical);
    json_t *stamps =
        json_pack("{si so* so* ss*}", "bits", (int)timer->format.bits, "period_ns",
                  isfinite(timer->format.period) ? vb_json_number(timer->format.period) : NULL,
                  "empty_bracket_ns", timer->bracket_ns > 0 ? vb_json_number(timer->bracket_ns) : NULL,
                  "distrusted", timer->distrust[0] ? timer->distrust : NULL);
    json_object_update_new(device, json_pack("{si ss so}", "queue_family", (int)rig->gpu.family, "wait",
                                             rig->gpu.poll ? "poll" : "block", "timestamps", stamps));
    return device;
}
