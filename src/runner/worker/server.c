// The main loop of a worker process.
#include "runner/worker/client.h"

#include <stdlib.h>

bool vb_worker_serve(void) {
    struct vb_channel channel;
    if (!vb_process_attach(&channel))
        return false;
    vb_worker_set_environment();
    struct vb_worker *worker = vb_worker_create(&channel, vb_client_run_subprocess);
    struct vb_receiver *receiver = calloc(1, sizeof *receiver);
    struct vb_request request;
    bool ok = worker && receiver;
    while (ok && vb_receive_request(receiver, channel, &request) && request.op != VB_OP_EXIT) {
        struct vb_reply reply;
        json_t *json = vb_worker_handle(worker, &request, &reply);
        ok = vb_send_reply(channel, &request, &reply, json);
        json_decref(json);
    }
    vb_worker_destroy(worker);
    vb_receiver_destroy(receiver);
    vb_channel_write(channel, &(char){VB_MARK_CLOSED}, 1);
    return true;
}
