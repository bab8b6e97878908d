#include "runner/worker/server.h"

#include "runner/worker/client.h"

#include <stdlib.h>
#include <string.h>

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
    struct vb_worker *worker = vb_worker_create(&channel, vb_client_run_subprocess);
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
