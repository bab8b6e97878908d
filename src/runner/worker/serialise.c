#include "runner/worker/serialise.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BLOCKS = 2 * VB_MAX_BUFFERS + VB_MAX_STEPS };

struct vb_received_job {
    struct vb_shader_job shader_job;
    struct vb_bench bench;
};

// Lists the shader job's code, initial contents and expected contents, and returns their number.
static size_t list_blocks(struct vb_shader_job *shader_job, struct vb_bytes *blocks[MAX_BLOCKS]) {
    size_t count = 0;
    for (uint32_t i = 0; i < shader_job->step_count; i++)
        blocks[count++] = &shader_job->steps[i].code;
    for (struct vb_resource *at = shader_job->resources;
         at < shader_job->resources + shader_job->resource_count; at++) {
        if (at->bytes.data)
            blocks[count++] = &at->bytes;
        if (at->expected.data)
            blocks[count++] = &at->expected;
    }
    return count;
}

// A block is identified by its contents, because variants share contents and an address can be reused. Blocks
// can be large, so this hashes a word at a time.
static uint64_t hash_block(struct vb_bytes block) {
    const char *bytes = block.data;
    uint64_t hash = block.size, at = 0;
    for (uint64_t word; at + sizeof word <= block.size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        word ^= hash;
        hash = vb_random(&word);
    }
    return vb_hash(hash, bytes + at, block.size - at);
}

// Sends the block's index, and also its bytes if the worker does not have them yet.
static bool send_block(struct vb_sender *sender, struct vb_channel channel, struct vb_bytes block) {
    uint64_t hash = hash_block(block);
    size_t index = 0;
    while (index < sender->count && sender->hashes[index] != hash)
        index++;
    if (!vb_channel_write(channel, &index, sizeof index))
        return false;
    if (index < sender->count)
        return true;
    uint64_t *grown = vb_grow(sender->hashes, sender->count, sizeof *grown);
    if (!grown)
        return false;
    sender->hashes = grown;
    grown[sender->count++] = hash;
    return vb_channel_write(channel, block.data, block.size);
}

static bool fills_slot(enum vb_op op) {
    return op == VB_OP_PREPARE || op == VB_OP_LOAD;
}

bool vb_serialise_send(struct vb_sender *sender, struct vb_channel channel,
                       const struct vb_request *request) {
    struct vb_request sent = *request;
    if (fills_slot(sent.op))
        sender->slots[sent.slot] = sent.custom;
    else if (sent.op == VB_OP_CHECK) // what is expected may have changed since the slot was filled
        sent.custom = sender->slots[sent.slot];
    else if (sent.op == VB_OP_TAKE || sent.op == VB_OP_SAMPLE || sent.op == VB_OP_RELEASE)
        sent.custom = NULL;
    bool ok = vb_channel_write(channel, &sent, sizeof sent);
    if (!ok || !sent.custom)
        return ok;
    struct vb_shader_job shader_job = *sent.custom->shader_job;
    struct vb_bytes *blocks[MAX_BLOCKS];
    ok = vb_channel_write(channel, &shader_job, sizeof shader_job);
    for (size_t i = 0, count = list_blocks(&shader_job, blocks); ok && i < count; i++)
        ok = send_block(sender, channel, *blocks[i]);
    return ok;
}

static bool read_all(struct vb_channel channel, void *bytes, size_t size) {
    return bytes && vb_channel_read(channel, bytes, size, (struct vb_deadline){0}) == VB_READ_DONE;
}

static bool receive_block(struct vb_receiver *receiver, struct vb_channel channel, struct vb_bytes *block) {
    size_t index;
    if (!read_all(channel, &index, sizeof index) || index > receiver->count)
        return false;
    if (index == receiver->count) {
        void **grown = vb_grow(receiver->blocks, receiver->count, sizeof *grown);
        if (!grown)
            return false;
        receiver->blocks = grown;
        grown[receiver->count++] = malloc(block->size + 1);
        if (!read_all(channel, grown[index], block->size))
            return false;
    }
    block->data = receiver->blocks[index];
    return true;
}

static void free_outputs(struct vb_receiver *receiver) {
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++) {
        free(receiver->outputs[i]);
        receiver->outputs[i] = NULL;
    }
}

bool vb_serialise_receive(struct vb_receiver *receiver, struct vb_channel channel,
                          struct vb_request *request) {
    free_outputs(receiver);
    bool ok = read_all(channel, request, sizeof *request);
    if (!ok || !request->custom)
        return ok;
    bool has_slot = fills_slot(request->op) || request->op == VB_OP_CHECK;
    struct vb_received_job **held = &receiver->held[has_slot ? request->slot : VB_MAX_SLOTS];
    if (!*held)
        *held = malloc(sizeof **held);
    if (!*held || !read_all(channel, &(*held)->shader_job, sizeof(*held)->shader_job))
        return false;
    struct vb_shader_job *shader_job = &(*held)->shader_job;
    struct vb_bytes *blocks[MAX_BLOCKS];
    for (size_t i = 0, count = list_blocks(shader_job, blocks); ok && i < count; i++)
        ok = receive_block(receiver, channel, blocks[i]);
    (*held)->bench = vb_shader_job_bench(shader_job);
    request->custom = &(*held)->bench;
    for (uint32_t i = 0; ok && i < shader_job->resource_count; i++)
        if (request->outputs[i]) {
            request->outputs[i] = receiver->outputs[i] = malloc(shader_job->resources[i].size);
            ok = request->outputs[i] != NULL;
        }
    return ok;
}

bool vb_serialise_send_outputs(struct vb_channel channel, const struct vb_request *request) {
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++)
        if (request->outputs[i] &&
            !vb_channel_write(channel, request->outputs[i], request->custom->shader_job->resources[i].size))
            return false;
    return true;
}

enum vb_read vb_serialise_receive_outputs(struct vb_channel channel, const struct vb_request *request,
                                          struct vb_deadline deadline) {
    enum vb_read outcome = VB_READ_DONE;
    for (size_t i = 0; outcome == VB_READ_DONE && i < VB_MAX_BUFFERS; i++)
        if (request->outputs[i])
            outcome = vb_channel_read(channel, request->outputs[i],
                                      request->custom->shader_job->resources[i].size, deadline);
    return outcome;
}

void vb_sender_free(struct vb_sender *sender) {
    free(sender->hashes);
    *sender = (struct vb_sender){0};
}

void vb_receiver_free(struct vb_receiver *receiver) {
    free_outputs(receiver);
    for (size_t i = 0; i < receiver->count; i++)
        free(receiver->blocks[i]);
    free(receiver->blocks);
    for (size_t i = 0; i < VB_COUNT(receiver->held); i++)
        free(receiver->held[i]);
    *receiver = (struct vb_receiver){0};
}
