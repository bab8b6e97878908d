#include "runner/worker.h"

#include "base/process.h"
#include "benches/list.h"
#include "gpu/cache.h"
#include "gpu/describe.h"
#include "harness/kernel.h"
#include "harness/statistics.h"
#include "harness/trial.h"
#include "result/json.h"
#include "runner/fresh.h"
#include "runner/parcel.h"

#include <stdlib.h>
#include <string.h>

struct vb_worker {
    struct vb_rig rig;
    struct vb_trial *slots[VB_MAX_SLOTS];
    struct vb_channel *channel; // if this process is a vkbench executable, which can then start another
};

struct vb_worker *vb_worker_create(void) {
    return calloc(1, sizeof(struct vb_worker));
}

void vb_worker_destroy(struct vb_worker *worker) {
    if (!worker)
        return;
    for (size_t i = 0; i < VB_MAX_SLOTS; i++)
        vb_trial_destroy(worker->slots[i]);
    vb_rig_close(&worker->rig);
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

static json_t *open_rig(struct vb_rig *rig, const struct vb_settings *settings, struct vb_reply *reply) {
    if (!(settings->sampling.rounds ? vb_rig_open : vb_rig_open_compiler)(rig, settings, &reply->error))
        return NULL;
    reply->caps = rig->caps;
    return json_pack("{so so}", "device", vb_rig_describe(rig), "notes",
                     vb_json_text(vb_text_string(&rig->notes)));
}

static json_t *release(struct vb_trial **slot) {
    json_t *record = *slot ? vb_record_to_json(vb_trial_record(*slot)) : NULL;
    vb_trial_destroy(*slot);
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
    struct vb_rig *rig = &worker->rig;
    struct vb_trial **slot = &worker->slots[request->slot];
    struct vb_case test = {.bench = request->custom ? request->custom : vb_benches[request->bench]};
    struct vb_pace pace = {0};
    struct vb_elapsed sample = {0};
    json_t *json = NULL;
    memcpy(test.value, request->value, sizeof test.value);
    memset(reply, 0, sizeof *reply);
    if (request->errand.disk_cache[0])
        vb_cache_redirect_disk(request->errand.disk_cache);
    if (request->op == VB_OP_PREPARE || request->op == VB_OP_LOAD)
        vb_trial_destroy(*slot);
    switch (request->op) {
    case VB_OP_DEVICES:
        return list_devices(&reply->error);
    case VB_OP_OPEN:
        json = open_rig(rig, &request->settings, reply);
        rig->run_fresh = worker->channel ? vb_fresh_run : NULL;
        rig->gpu.listener = worker->channel ? mark_event : NULL;
        rig->gpu.context = worker->channel;
        break;
    case VB_OP_PROBE:
        vb_trial_probe(rig, &test, &pace.body_ns, &reply->error);
        break;
    case VB_OP_PREPARE:
        *slot = vb_trial_prepare(rig, &test, &pace, &reply->error);
        break;
    case VB_OP_SAMPLE:
        vb_trial_round(*slot, &reply->error);
        break;
    case VB_OP_RELEASE:
        json = release(slot);
        break;
    case VB_OP_SAVE:
        vb_cache_save(&rig->gpu, rig->settings.pipeline_cache, &reply->error);
        break;
    case VB_OP_FRESH:
        vb_fresh_serve(&test, request, reply);
        break;
    case VB_OP_LOAD:
        *slot = vb_trial_load(rig, &test, request->batch, &reply->error);
        if (*slot)
            *vb_trial_settled_ns(*slot) = request->settled_ns;
        break;
    case VB_OP_TAKE:
        vb_trial_take(*slot, &sample, &reply->error);
        reply->settled_ns = *vb_trial_settled_ns(*slot);
        break;
    case VB_OP_INSPECT:
    case VB_OP_DISASSEMBLE:
        return vb_statistics_inspect(rig, &test, request->slot, request->op == VB_OP_DISASSEMBLE,
                                     &reply->error);
    case VB_OP_OUTPUTS:
        vb_kernel_outputs(rig, &test, request->outputs, &reply->error);
        break;
    case VB_OP_CHECK:
        vb_trial_check(*slot, &reply->error);
        break;
    case VB_OP_EXIT:
        break;
    }
    reply->host_ns = sample.host;
    reply->device_ns = sample.device;
    reply->body_ns = pace.body_ns;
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
                (reply.error.code || vb_parcel_send_outputs(channel, request));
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
    while (worker && vb_parcel_receive(&receiver, channel, &request) && request.op != VB_OP_EXIT &&
           answer(worker, channel, &request))
        continue;
    vb_worker_destroy(worker);
    vb_receiver_free(&receiver);
    return true;
}
