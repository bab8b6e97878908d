// A request on its way to a worker process. One about a recipe is followed by the recipe, and then by those
// of its blocks of bytes that the worker has not had yet. A successful reply is followed by the outputs.
#pragma once

#include "base/process.h"
#include "plan/recipe.h"
#include "runner/protocol.h"

// What one worker has been sent. Zero is nothing.
struct vb_sender {
    uint64_t *hashes; // of its blocks, in their order
    size_t count;
    const struct vb_bench *slots[VB_MAX_SLOTS]; // of the recipes that it holds
};

// What the worker keeps. Zero is empty.
struct vb_receiver {
    void **blocks;
    size_t count;
    struct vb_held *held[VB_MAX_SLOTS + 1]; // the last is for requests that fill no slot
    void *outputs[VB_RECIPE_RESOURCES];     // of the latest request
};

// These fail if the channel is closed, or memory ran out.
bool vb_parcel_send(struct vb_sender *sender, struct vb_channel channel, const struct vb_request *request);
bool vb_parcel_receive(struct vb_receiver *receiver, struct vb_channel channel, struct vb_request *request);

bool vb_parcel_send_outputs(struct vb_channel channel, const struct vb_request *request);
enum vb_read vb_parcel_receive_outputs(struct vb_channel channel, const struct vb_request *request,
                                       struct vb_patience patience);

void vb_sender_free(struct vb_sender *sender);
void vb_receiver_free(struct vb_receiver *receiver);
