// A request on its way to a worker process. One about a shader job is followed by the shader job, and then by
// those of its blocks of bytes that the worker has not had yet. A successful reply is followed by the
// outputs.
#pragma once

#include "base/process.h"
#include "plan/shader_job.h"
#include "runner/worker/protocol.h"

// What one worker has been sent. Zero is nothing.
struct vb_sender {
    uint64_t *hashes; // of its blocks, in their order
    size_t count;
    const struct vb_bench *slots[VB_MAX_SLOTS]; // of the shader jobs that it holds
};

// What the worker keeps. Zero is empty.
struct vb_receiver {
    void **blocks;
    size_t count;
    struct vb_held *held[VB_MAX_SLOTS + 1]; // the last is for requests that fill no slot
    void *outputs[VB_SHADER_JOB_RESOURCES]; // of the latest request
};

// These fail if the channel is closed, or memory ran out.
bool vb_serialise_send(struct vb_sender *sender, struct vb_channel channel, const struct vb_request *request);
bool vb_serialise_receive(struct vb_receiver *receiver, struct vb_channel channel,
                          struct vb_request *request);

bool vb_serialise_send_outputs(struct vb_channel channel, const struct vb_request *request);
enum vb_read vb_serialise_receive_outputs(struct vb_channel channel, const struct vb_request *request,
                                          struct vb_deadline deadline);

void vb_sender_free(struct vb_sender *sender);
void vb_receiver_free(struct vb_receiver *receiver);
