#include "runner/worker/worker.h"

#include "base/process.h"
#include "benches/list.h"
#include "gpu/cache.h"
#include "gpu/describe.h"
#include "harness/bench_instance.h"
#include "harness/kernel.h"
#include "harness/statistics.h"
#include "result/json.h"
#include "runner/worker/serialise.h"
#include "runner/worker/subprocess.h"

#include <stdlib.h>
#include <string.h>

struct vb_worker {
    struct vb_context context;
    struct vb_bench_instance *slots[VB_MAX_SLOTS];
    struct vb_channel *channel; // if this process is a vkbench executable, which can then start another
};

struct vb_worker *vb_worker_create(void) {
    return calloc(1, sizeof(struct vb_worker));
}

void vb_worker_destroy(struct vb_worker *worker) {
    if (!worker)
        return;
    for (size_t i = 0; i < VB_MAX_SLOTS; i++)
        vb_bench_instance_destroy(worker->slots[i]);
    vb_context_close(&worker->context);
    free(worker);
}

static json_t *list_devices(struct vb_error *error) {
    struct vb_instance instance;
    if (!vb_instance_create(&instance, error))
        return NULL;
    json_t *devices = vb_describe_devices(&instance);
    vb_instance_destroy(&instance);
    return devices;
}

static json_t *open_context(struct vb_context *context, const struct vb_settings *settings,
                            struct vb_reply *reply) {
    if (!(settings->sampling.rounds ? vb_context_open : vb_context_open_compiler)(context, settings,
                                                                                  &reply->error))
        return NULL;
    reply->caps = context->caps;
    return json_pack("{so so}", "device", vb_context_describe(context), "notes",
                     vb_json_text(vb_text_string(&context->notes)));
}

static json_t *release(struct vb_bench_instance **slot) {
    json_t *record = *slot ? vb_record_to_json(vb_bench_instance_record(*slot)) : NULL;
    vb_bench_instance_destroy(*slot);
    *slot = NULL;
    return record;
}

static bool mark(const struct vb_channel *channel, char byte) {
    return vb_channel_write(*channel, &byte, 1);
}

static void mark_event(void *channel, enum vb_gpu_event event) {
    static const char marks[] = {[VB_COMPILE_BEGINS] = VB_MARK_COMPILING,
                                 [VB_COMPILE_ENDS] = VB_MARK_COMPILED,
                                 [VB_WORK_ENDS] = VB_MARK_WORKED};
    mark(channel, marks[event]);
}

json_t *vb_worker_handle(struct vb_worker *worker, const struct vb_request *request, struct vb_reply *reply) {
    struct vb_context *context = &worker->context;
    struct vb_bench_instance **slot = &worker->slots[request->slot];
    struct vb_case bench_case = {.bench = request->custom ? request->custom : vb_benches[request->bench]};
    struct vb_pace pace = {0};
    struct vb_elapsed sample = {0};
    json_t *json = NULL;
    memcpy(bench_case.value, request->value, sizeof bench_case.value);
    memset(reply, 0, sizeof *reply);
    if (request->subprocess.disk_cache[0])
        vb_cache_redirect_disk(request->subprocess.disk_cache);
    if (request->op == VB_OP_PREPARE || request->op == VB_OP_LOAD)
        vb_bench_instance_destroy(*slot);
    switch (request->op) {
    case VB_OP_DEVICES:
        return list_devices(&reply->error);
    case VB_OP_OPEN:
        json = open_context(context, &request->settings, reply);
        context->run_fresh = worker->channel ? vb_fresh_run : NULL;
        context->gpu.listener = worker->channel ? mark_event : NULL;
        context->gpu.context = worker->channel;
        break;
    case VB_OP_PROBE:
        vb_bench_instance_probe(context, &bench_case, &pace.iteration_ns, &reply->error);
        break;
    case VB_OP_PREPARE:
        *slot = vb_bench_instance_prepare(context, &bench_case, &pace, &reply->error);
        break;
    case VB_OP_SAMPLE:
        vb_bench_instance_round(*slot, &reply->error);
        break;
    case VB_OP_RELEASE:
        json = release(slot);
        break;
    case VB_OP_SAVE:
        vb_cache_save(&context->gpu, context->settings.pipeline_cache, &reply->error);
        break;
    case VB_OP_FRESH:
        vb_fresh_serve(&bench_case, request, reply);
        break;
    case VB_OP_LOAD:
        *slot = vb_bench_instance_load(context, &bench_case, request->batch, &reply->error);
        if (*slot)
            *vb_bench_instance_settled_ns(*slot) = request->settled_ns;
        break;
    case VB_OP_TAKE:
        vb_bench_instance_take(*slot, &sample, &reply->error);
        reply->settled_ns = *vb_bench_instance_settled_ns(*slot);
        break;
    case VB_OP_INSPECT:
    case VB_OP_DISASSEMBLE:
        return vb_statistics_inspect(context, &bench_case, request->slot, request->op == VB_OP_DISASSEMBLE,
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
    reply->host_ns = sample.host;
    reply->device_ns = sample.device;
    reply->iteration_ns = pace.iteration_ns;
    reply->round_ns = pace.round_ns;
    return json;
}

void vb_worker_set_environment(void) {
    vb_cache_disable_disk();
}

static bool answer(struct vb_worker *worker, struct vb_channel channel, const struct vb_request *request) {
    struct vb_reply reply;
    json_t *json = vb_worker_handle(worker, request, &reply);
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;
    reply.json_size = text ? strlen(text) : 0;
    bool sent = mark(&channel, VB_MARK_REPLY) && vb_channel_write(channel, &reply, sizeof reply) &&
                vb_channel_write(channel, text, reply.json_size) &&
                (reply.error.code || vb_serialise_send_outputs(channel, request));
    free(text);
    json_decref(json);
    return sent;
}

bool vb_worker_serve(void) {
    struct vb_channel channel;
    if (!vb_process_attach(&channel))
        return false;
    vb_worker_set_environment();
    struct vb_worker *worker = vb_worker_create();
    if (worker)
        worker->channel = &channel;
    struct vb_request request;
    struct vb_receiver receiver = {0};
    while (worker && vb_serialise_receive(&receiver, channel, &request) && request.op != VB_OP_EXIT &&
           answer(worker, channel, &request))
        continue;
    vb_worker_destroy(worker);
    vb_receiver_free(&receiver);
    return true;
}
