#include "runner/worker/server.h"

#include "runner/worker/client.h"

#include <stdlib.h>
#include <string.h>

// A host benchmark's subprocess is another worker, of which this one is the supervisor.
static bool run_subprocess(const struct vb_case *bench_case, const struct vb_settings *settings,
                           const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                           struct vb_error *error) {
    // Its deadline is well within our own, so that a hang costs only the process that hung.
    struct vb_client client = {.executable = vb_process_self(), .deadline = settings->deadline / 2};
    if (vb_client_run_subprocess(&client, bench_case, settings, subprocess, readings, error))
        return true;
    // This must not be reported as VB_ERR_LOST, because this worker still has its device.
    if (error->code != VB_ERR_SKIP && error->code != VB_ERR_WRONG && error->code != VB_ERR_MEMORY)
        vb_error_set(error, VB_ERR_DRIVER, "a fresh process failed: %s", error->message);
    return false;
}

static bool answer(struct vb_worker *worker, struct vb_channel channel, const struct vb_request *request) {
    struct vb_reply reply;
    json_t *json = vb_worker_handle(worker, request, &reply);
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;
    reply.json_size = text ? strlen(text) : 0;
    bool sent = vb_channel_write(channel, &(char){VB_MARK_REPLY}, 1);
    sent = sent && vb_channel_write(channel, &reply, sizeof reply);
    sent = sent && vb_channel_write(channel, text, reply.json_size);
    if (sent && !reply.error.code)
        sent = vb_serialise_send_outputs(channel, request);
    free(text);
    json_decref(json);
    return sent;
}

bool vb_worker_serve(void) {
    struct vb_channel channel;
    if (!vb_process_attach(&channel))
        return false;
    vb_worker_set_environment();
    struct vb_worker *worker = vb_worker_create(&channel, run_subprocess);
    struct vb_request request;
    struct vb_receiver receiver = {0};
    while (worker && vb_serialise_receive(&receiver, channel, &request))
        if (request.op == VB_OP_EXIT || !answer(worker, channel, &request))
            break;
    vb_worker_destroy(worker);
    vb_receiver_free(&receiver);
    vb_channel_write(channel, &(char){VB_MARK_CLOSED}, 1);
    return true;
}
