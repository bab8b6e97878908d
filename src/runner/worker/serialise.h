// How requests and replies cross the channel to a worker process. A request about a shader job is followed by
// the job, its named values, and each of its blocks of bytes that the worker does not have. A reply follows
// VB_MARK_REPLY, and is followed by its JSON and then, if it is a success, by the request's outputs.
#pragma once

#include "base/process.h"
#include "plan/shader_job.h"
#include "runner/worker/protocol.h"

#include <jansson.h>

// What the supervisor has sent to one worker. Zero it before use, and free `hashes` afterwards.
struct vb_sender {
    uint64_t *hashes; // the hash of each block, in the order in which they were sent
    size_t count;
};

// What the worker has received. It is large, so allocate it with calloc.
struct vb_receiver {
    void **blocks;
    size_t count;
    // The shader job of each slot and its benchmark. The last of each is for requests that fill no slot.
    struct vb_shader_job shader_jobs[VB_MAX_SLOTS + 1];
    struct vb_bench benches[VB_MAX_SLOTS + 1];
    struct vb_named_value *named_values[VB_MAX_SLOTS + 1]; // each job's two lists, and then their strings
};

// These fail if the channel is closed, or memory ran out. Receiving a request allocates its outputs, and
// sending the reply frees them. `json` may be NULL.
bool vb_send_request(struct vb_sender *sender, struct vb_channel channel, const struct vb_request *request);
bool vb_receive_request(struct vb_receiver *receiver, struct vb_channel channel, struct vb_request *request);
bool vb_send_reply(struct vb_channel channel, const struct vb_request *request, struct vb_reply *reply,
                   const json_t *json);

// Reads what follows VB_MARK_REPLY. If the reply has JSON, the caller owns `*json`.
enum vb_read vb_receive_reply(struct vb_channel channel, const struct vb_request *request,
                              struct vb_reply *reply, json_t **json, struct vb_deadline deadline);

void vb_receiver_destroy(struct vb_receiver *receiver);
