#include "runner/worker/worker.h"

#include "base/build.h"
#include "benches/list.h"
#include "gpu/cache.h"
#include "harness/bench_instance.h"
#include "harness/host.h"
#include "harness/sensing.h"
#include "result/json.h"

#include <stdlib.h>
#include <string.h>

struct vb_worker {
    struct vb_context context;
    struct vb_bench_instance *slots[VB_MAX_SLOTS];
    struct vb_channel *channel;
    vb_subprocess_runner *run_subprocess;
};

struct vb_worker *vb_worker_create(struct vb_channel *channel, vb_subprocess_runner *run_subprocess) {
    struct vb_worker *worker = calloc(1, sizeof *worker);
    if (worker) {
        worker->channel = channel;
        worker->run_subprocess = run_subprocess;
    }
    return worker;
}

void vb_worker_destroy(struct vb_worker *worker) {
    if (!worker)
        return;
    for (size_t i = 0; i < VB_MAX_SLOTS; i++)
        vb_bench_instance_destroy(worker->slots[i]);
    vb_context_close(&worker->context);
    free(worker);
}

static bool describe_sensors(struct vb_device_info *device, const struct vb_physical *physical) {
    struct vb_sensors sensors;
    vb_sensing_open(&sensors, physical);
    bool ok = vb_sensing_describe(&sensors, device);
    vb_sensors_close(&sensors);
    return ok;
}

static json_t *list_devices(struct vb_error *error) {
    struct vb_instance instance;
    if (!vb_instance_create(&instance, error))
        return NULL;
    struct vb_device_list devices;
    bool ok = vb_describe_devices(&devices, &instance);
    for (size_t i = 0; ok && i < devices.count; i++)
        if (!instance.devices[i].unusable)
            ok = describe_sensors(&devices.list[i], &instance.devices[i]);
    vb_instance_destroy(&instance);
    json_t *json = ok ? vb_schema_write(vb_device_list_fields, &devices, NULL) : NULL;
    vb_device_list_free(&devices);
    return json;
}

static void send_mark(void *channel, enum vb_gpu_event event) {
    static const char marks[] = {[VB_COMPILE_BEGINS] = VB_MARK_COMPILING,
                                 [VB_COMPILE_ENDS] = VB_MARK_COMPILED,
                                 [VB_WORK_ENDS] = VB_MARK_WORKED};
    vb_channel_write(*(struct vb_channel *)channel, &marks[event], 1);
}

static json_t *open_context(struct vb_worker *worker, const struct vb_settings *settings,
                            struct vb_reply *reply) {
    struct vb_context *context = &worker->context;
    if (!vb_context_open(context, settings, &reply->error))
        return NULL;
    context->run_fresh = worker->run_subprocess;
    context->gpu.listener = worker->channel ? send_mark : NULL;
    context->gpu.context = worker->channel;
    reply->caps = context->caps;
    vb_sensing_open(&context->sensors, context->gpu.physical);
    if (settings->sampling.energy && settings->sampling.rounds && !settings->sampling.cold_cache)
        vb_sense_idle_power(context);
    struct vb_device_info device;
    bool ok = vb_context_describe(context, &device);
    ok = ok && vb_sensing_describe(&context->sensors, &device);
    json_t *json = ok ? vb_schema_write(vb_device_fields, &device, NULL) : NULL;
    vb_device_info_free(&device);
    return json_pack("{so so}", "device", json, "notes", vb_json_text(vb_text_string(&context->notes)));
}

static json_t *release(const struct vb_context *context, struct vb_bench_instance **slot) {
    json_t *record = *slot ? vb_record_to_json(vb_bench_instance_record(*slot)) : NULL;
    vb_bench_instance_destroy(*slot);
    *slot = NULL;
    return json_pack("{so* so}", "record", record, "sensors",
                     vb_schema_write(vb_sensors_fields, &context->sensors.facts, NULL));
}

json_t *vb_worker_handle(struct vb_worker *worker, const struct vb_request *request, struct vb_reply *reply) {
    struct vb_context *context = &worker->context;
    struct vb_bench_instance **slot = &worker->slots[request->slot];
    struct vb_case bench_case = {.bench = request->custom ? request->custom : vb_benches[request->bench]};
    memcpy(bench_case.value, request->value, sizeof bench_case.value);
    memset(reply, 0, sizeof *reply);
    if (request->subprocess.disk_cache[0])
        vb_cache_redirect_disk(request->subprocess.disk_cache);
    switch (request->op) {
    case VB_OP_DEVICES:
        return list_devices(&reply->error);
    case VB_OP_OPEN:
        return open_context(worker, &request->settings, reply);
    case VB_OP_PROBE:
        vb_bench_instance_probe(context, &bench_case, &reply->pace.iteration_ns, &reply->error);
        break;
    case VB_OP_PREPARE:
        vb_bench_instance_destroy(*slot);
        reply->pace = request->pace;
        *slot = vb_bench_instance_create(context, &bench_case, &reply->pace, &reply->error);
        break;
    case VB_OP_SAMPLE:
        vb_bench_instance_round(*slot, &reply->error);
        break;
    case VB_OP_RELEASE:
        return release(context, slot);
    case VB_OP_SAVE:
        vb_cache_save(&context->gpu, context->settings.pipeline_cache, &reply->error);
        break;
    case VB_OP_SUBPROCESS:
        bench_case.bench->host->in_fresh_process(&bench_case, &request->settings, &request->subprocess,
                                                 &reply->readings, &reply->error);
        break;
    case VB_OP_TAKE:
        vb_bench_instance_take(*slot, &reply->sample, &reply->pace, &reply->error);
        break;
    case VB_OP_INSPECT:
        return vb_statistics_inspect(context, &bench_case, request->program, request->with_code,
                                     &reply->error);
    case VB_OP_OUTPUTS:
        vb_kernel_outputs(context, &bench_case, request->outputs, &reply->error);
        break;
    case VB_OP_CHECK:
        vb_bench_instance_check(*slot, &reply->error);
        break;
    case VB_OP_EXIT:
        break;
    }
    return NULL;
}

void vb_describe_build(struct vb_text *line) {
    vb_text_add(line, "vkbench %s (%s, %s, %s)", vb_build.version, vb_build.commit, vb_build.type,
                vb_build.shader_compiler);
}

void vb_worker_set_environment(void) {
    vb_cache_disable_disk();
}
