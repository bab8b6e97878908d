#include "runner/worker/serialise.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

#define JSON_LIMIT (16 * VB_MIB)

enum { MAX_BLOCKS = 2 * VB_MAX_BUFFERS + VB_MAX_STEPS };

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

// Sends the block's index, and also its bytes if the worker does not have them yet. A block is identified by
// its contents, because variants share contents and an address can be reused.
static bool send_block(struct vb_sender *sender, struct vb_channel channel, struct vb_bytes block) {
    uint64_t hash = vb_hash_block(block.data, block.size);
    size_t index = 0;
    while (index < sender->count && sender->hashes[index] != hash)
        index++;
    if (!vb_channel_write(channel, &index, sizeof index))
        return false;
    if (index < sender->count)
        return true;
    uint64_t *added = VB_APPEND(sender->hashes, sender->count, NULL);
    if (!added)
        return false;
    *added = hash;
    return vb_channel_write(channel, block.data, block.size);
}

static void add_strings(struct vb_text *strings, struct vb_named_values values) {
    for (size_t i = 0; i < values.count; i++) {
        vb_text_append(strings, values.list[i].name, strlen(values.list[i].name) + 1);
        vb_text_append(strings, values.list[i].text, strlen(values.list[i].text) + 1);
    }
}

// Sends the length of all the names and texts, and then each with its terminator.
static bool send_named_values(struct vb_channel channel, const struct vb_shader_job *shader_job) {
    struct vb_text strings = {0};
    add_strings(&strings, shader_job->params);
    add_strings(&strings, shader_job->values);
    bool ok = !strings.failed && vb_channel_write(channel, &strings.length, sizeof strings.length);
    ok = ok && vb_channel_write(channel, strings.data, strings.length);
    vb_text_free(&strings);
    return ok;
}

bool vb_send_request(struct vb_sender *sender, struct vb_channel channel, const struct vb_request *request) {
    bool ok = vb_channel_write(channel, request, sizeof *request);
    if (!ok || !request->custom)
        return ok;
    struct vb_shader_job shader_job = *request->custom->shader_job;
    struct vb_bytes *blocks[MAX_BLOCKS];
    ok = vb_channel_write(channel, &shader_job, sizeof shader_job);
    ok = ok && send_named_values(channel, &shader_job);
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
        void **added = VB_APPEND(receiver->blocks, receiver->count, NULL);
        if (!added)
            return false;
        *added = malloc(block->size + 1);
        if (!read_all(channel, *added, block->size))
            return false;
    }
    block->data = receiver->blocks[index];
    return true;
}

static bool receive_named_values(struct vb_receiver *receiver, struct vb_channel channel, size_t slot) {
    struct vb_shader_job *shader_job = &receiver->shader_jobs[slot];
    size_t count = shader_job->params.count + shader_job->values.count, length;
    if (!read_all(channel, &length, sizeof length))
        return false;
    free(receiver->named_values[slot]);
    struct vb_named_value *list = receiver->named_values[slot] = calloc(1, count * sizeof *list + length + 1);
    if (!list)
        return false;
    char *at = (char *)(list + count);
    if (!read_all(channel, at, length))
        return false;
    for (size_t i = 0; i < count; i++) {
        list[i].name = at;
        at += strlen(at) + 1;
        list[i].text = at;
        at += strlen(at) + 1;
    }
    shader_job->params.list = list;
    shader_job->values.list = list + shader_job->params.count;
    return true;
}

static size_t output_size(const struct vb_request *request, size_t index) {
    return request->custom->shader_job->resources[index].size;
}

bool vb_receive_request(struct vb_receiver *receiver, struct vb_channel channel, struct vb_request *request) {
    bool ok = read_all(channel, request, sizeof *request);
    if (!ok || !request->custom)
        return ok;
    size_t slot = request->op == VB_OP_PREPARE ? request->slot : VB_MAX_SLOTS;
    struct vb_shader_job *shader_job = &receiver->shader_jobs[slot];
    if (!read_all(channel, shader_job, sizeof *shader_job) || !receive_named_values(receiver, channel, slot))
        return false;
    struct vb_bytes *blocks[MAX_BLOCKS];
    for (size_t i = 0, count = list_blocks(shader_job, blocks); ok && i < count; i++)
        ok = receive_block(receiver, channel, blocks[i]);
    receiver->benches[slot] = vb_shader_job_bench(shader_job);
    request->custom = &receiver->benches[slot];
    for (size_t i = 0; ok && i < VB_MAX_BUFFERS; i++)
        if (request->outputs[i]) {
            request->outputs[i] = malloc(output_size(request, i));
            ok = request->outputs[i] != NULL;
        }
    return ok;
}

bool vb_send_reply(struct vb_channel channel, const struct vb_request *request, struct vb_reply *reply,
                   const json_t *json) {
    char *text = json ? json_dumps(json, JSON_COMPACT) : NULL;
    reply->json_size = text ? strlen(text) : 0;
    bool ok = vb_channel_write(channel, &(char){VB_MARK_REPLY}, 1);
    ok = ok && vb_channel_write(channel, reply, sizeof *reply);
    ok = ok && vb_channel_write(channel, text, reply->json_size);
    free(text);
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++) {
        if (ok && !reply->error.code && request->outputs[i])
            ok = vb_channel_write(channel, request->outputs[i], output_size(request, i));
        free(request->outputs[i]);
    }
    return ok;
}

enum vb_read vb_receive_reply(struct vb_channel channel, const struct vb_request *request,
                              struct vb_reply *reply, json_t **json, struct vb_deadline deadline) {
    enum vb_read outcome = vb_channel_read(channel, reply, sizeof *reply, deadline);
    if (outcome == VB_READ_DONE && reply->json_size) {
        char *text = reply->json_size <= JSON_LIMIT ? malloc(reply->json_size) : NULL;
        outcome = text ? vb_channel_read(channel, text, reply->json_size, deadline) : VB_READ_CLOSED;
        if (outcome == VB_READ_DONE)
            *json = json_loadb(text, reply->json_size, 0, NULL);
        free(text);
    }
    for (size_t i = 0; outcome == VB_READ_DONE && !reply->error.code && i < VB_MAX_BUFFERS; i++)
        if (request->outputs[i])
            outcome = vb_channel_read(channel, request->outputs[i], output_size(request, i), deadline);
    return outcome;
}

void vb_receiver_destroy(struct vb_receiver *receiver) {
    if (!receiver)
        return;
    for (size_t i = 0; i < receiver->count; i++)
        free(receiver->blocks[i]);
    for (size_t i = 0; i < VB_COUNT(receiver->named_values); i++)
        free(receiver->named_values[i]);
    free(receiver->blocks);
    free(receiver);
}
