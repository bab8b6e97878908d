// Sends requests to a worker process. A request about a shader job is followed by the job, and then by each
// of its blocks of bytes that the worker has not received before. A successful reply is followed by the
// outputs.
#pragma once

#include "base/process.h"
#include "plan/shader_job.h"
#include "runner/worker/protocol.h"

// What the supervisor has sent to one worker. Zero it before use.
struct vb_sender {
    uint64_t *hashes; // the hash of each block, in the order in which they were sent
    size_t count;
    const struct vb_bench *slots[VB_MAX_SLOTS]; // the benchmark of each slot that holds a shader job
};

// What the worker has received. Zero it before use.
struct vb_receiver {
    void **blocks;
    size_t count;
    struct vb_received_job *held[VB_MAX_SLOTS + 1]; // the last is for requests that fill no slot
    void *outputs[VB_MAX_BUFFERS];                  // of the latest request
};

// These fail if the channel is closed, or memory ran out.
bool vb_serialise_send(struct vb_sender *sender, struct vb_channel channel, const struct vb_request *request);
bool vb_serialise_receive(struct vb_receiver *receiver, struct vb_channel channel,
                          struct vb_request *request);

// These transfer the request's `outputs` that are not NULL.
bool vb_serialise_send_outputs(struct vb_channel channel, const struct vb_request *request);
enum vb_read vb_serialise_receive_outputs(struct vb_channel channel, const struct vb_request *request,
                                          struct vb_deadline deadline);

void vb_sender_free(struct vb_sender *sender);
void vb_receiver_free(struct vb_receiver *receiver);
