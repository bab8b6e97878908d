#include "harness/stream.h"

#include "gpu/commands.h"

#include <string.h>

static VkCommandBuffer *commands_of(struct vb_stream *stream) {
    return &stream->halves[stream->current].commands;
}

static VkMappedMemoryRange range_of(const struct vb_stream *stream, uint32_t half) {
    return (VkMappedMemoryRange){VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, stream->staging->memory,
                                 (uint64_t)half * VB_STREAM_PIECE, VB_STREAM_PIECE};
}

static bool begin(struct vb_stream *stream, struct vb_error *error) {
    if (!stream->recording)
        stream->recording = vb_commands_begin(stream->gpu, commands_of(stream), error);
    return stream->recording;
}

static bool end(struct vb_stream *stream, struct vb_error *error) {
    vb_commands_to_host(*commands_of(stream), VB_BOTH_STAGES);
    VkMappedMemoryRange range = range_of(stream, stream->current);
    bool staged = stream->used > 0;
    stream->recording = false;
    stream->used = 0;
    if (staged && !VB_GPU(stream->gpu, error, vkFlushMappedMemoryRanges, stream->gpu->device, 1, &range))
        return false;
    return vb_commands_end(stream->gpu, *commands_of(stream), error);
}

static bool await(struct vb_stream *stream, struct vb_error *error) {
    if (!stream->in_flight)
        return true;
    stream->in_flight = false;
    return vb_gpu_wait(stream->gpu, stream->fence, error);
}

// Copies a downloaded piece to its destination, from a half with which the device has finished.
static bool drain(struct vb_stream *stream, uint32_t index, struct vb_error *error) {
    struct vb_stream_half *half = &stream->halves[index];
    VkMappedMemoryRange range = range_of(stream, index);
    if (!half->to)
        return true;
    if (!VB_GPU(stream->gpu, error, vkInvalidateMappedMemoryRanges, stream->gpu->device, 1, &range))
        return false;
    memcpy(half->to, (const char *)stream->staging->mapped + half->offset, half->size);
    half->to = NULL;
    return true;
}

// Submits the current half without waiting for it, and moves to the other once the device is done with it.
static bool switch_halves(struct vb_stream *stream, struct vb_error *error) {
    struct vb_gpu *gpu = stream->gpu;
    bool ok = stream->fence || vb_fence_create(gpu, &stream->fence, error);
    ok = ok && end(stream, error);
    ok = ok && await(stream, error);
    ok = ok && vb_gpu_submit(gpu, *commands_of(stream), stream->fence, error);
    if (!ok)
        return false;
    stream->in_flight = true;
    stream->current = !stream->current;
    return drain(stream, stream->current, error);
}

// Finds room for up to `*size` bytes. A half holds one download at most.
static bool reserve(struct vb_stream *stream, VkDeviceSize *offset, VkDeviceSize *size,
                    struct vb_error *error) {
    if ((stream->used == VB_STREAM_PIECE || stream->halves[stream->current].to) &&
        !switch_halves(stream, error))
        return false;
    *offset = range_of(stream, stream->current).offset + stream->used;
    *size = VB_MIN(*size, VB_STREAM_PIECE - stream->used);
    stream->used += *size;
    return true;
}

VkCommandBuffer vb_stream_commands(struct vb_stream *stream, struct vb_error *error) {
    if (stream->recording)
        vb_commands_barrier(*commands_of(stream), VB_BOTH_STAGES);
    return begin(stream, error) ? *commands_of(stream) : VK_NULL_HANDLE;
}

bool vb_stream_upload(struct vb_stream *stream, const struct vb_buffer *to, const void *bytes, uint64_t size,
                      struct vb_error *error) {
    if (to->mapped) {
        memcpy(to->mapped, bytes, size);
        return true;
    }
    for (VkBufferCopy region = {0}; region.dstOffset < size; region.dstOffset += region.size) {
        region.size = size - region.dstOffset;
        if (!reserve(stream, &region.srcOffset, &region.size, error))
            return false;
        if (!begin(stream, error))
            return false;
        memcpy((char *)stream->staging->mapped + region.srcOffset, (const char *)bytes + region.dstOffset,
               region.size);
        vkCmdCopyBuffer(*commands_of(stream), stream->staging->handle, to->handle, 1, &region);
    }
    return true;
}

bool vb_stream_download(struct vb_stream *stream, const struct vb_buffer *from, void *bytes, uint64_t size,
                        struct vb_error *error) {
    if (from->mapped) {
        if (!vb_stream_finish(stream, error))
            return false;
        memcpy(bytes, from->mapped, size);
        return true;
    }
    for (VkBufferCopy region = {0}; region.srcOffset < size; region.srcOffset += region.size) {
        region.size = size - region.srcOffset;
        if (!reserve(stream, &region.dstOffset, &region.size, error))
            return false;
        if (!vb_stream_commands(stream, error))
            return false;
        struct vb_stream_half *half = &stream->halves[stream->current];
        vkCmdCopyBuffer(half->commands, from->handle, stream->staging->handle, 1, &region);
        half->to = (char *)bytes + region.srcOffset;
        half->offset = region.dstOffset;
        half->size = region.size;
    }
    return true;
}

bool vb_stream_finish(struct vb_stream *stream, struct vb_error *error) {
    // A half can be in flight only while the other is being recorded.
    if (!stream->recording)
        return true;
    bool ok = end(stream, error);
    ok = ok && vb_gpu_run(stream->gpu, *commands_of(stream), NULL, error);
    ok = ok && await(stream, error);
    for (uint32_t half = 0; ok && half < 2; half++)
        ok = drain(stream, half, error);
    return ok;
}

bool vb_stream_finish_timed(struct vb_stream *stream, const struct vb_timer *timer,
                            struct vb_elapsed *elapsed, struct vb_error *error) {
    if (!end(stream, error))
        return false;
    return vb_timer_run(timer, *commands_of(stream), elapsed, error);
}

void vb_stream_destroy(struct vb_stream *stream) {
    struct vb_error ignored; // a wait that fails marks the device as lost
    if (!stream->gpu->stuck)
        await(stream, &ignored);
    VB_DESTROY(stream->gpu, vkDestroyFence, &stream->fence);
    for (size_t i = 0; i < VB_COUNT(stream->halves); i++)
        vb_commands_free(stream->gpu, &stream->halves[i].commands);
}
