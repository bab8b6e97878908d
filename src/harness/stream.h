// A stream issues copies and commands in order, as an application that cares for speed would. Small copies
// share a submit with the work around them. Large ones go in pieces through the two halves of a staging
// buffer, so that the host fills or drains one while the device works on the other. Mapped buffers need none.
#pragma once

#include "harness/timer.h"

enum { VB_STREAM_PIECE = 2 << 20 };

struct vb_stream {
    struct vb_gpu *gpu;
    const struct vb_buffer *staging; // mapped, and at least two pieces long
    struct vb_stream_half {
        VkCommandBuffer commands;
        void *to; // where a downloaded piece goes once it has arrived; NULL if there is none
        uint64_t offset, size;
    } halves[2];
    uint32_t current;
    uint64_t used; // the bytes that are used in the current half
    VkFence fence; // is signalled when the device has finished with the other half
    bool recording, in_flight;
};

void vb_stream_destroy(struct vb_stream *stream);

// Returns a command buffer that ends in a barrier against all earlier commands, or NULL on failure.
VkCommandBuffer vb_stream_commands(struct vb_stream *stream, struct vb_error *error);

// The buffer must not be in use by unfinished commands. If it is mapped, it must be coherent.
bool vb_stream_upload(struct vb_stream *stream, const struct vb_buffer *to, const void *bytes, uint64_t size,
                      struct vb_error *error);

// The bytes have arrived only after vb_stream_finish.
bool vb_stream_download(struct vb_stream *stream, const struct vb_buffer *from, void *bytes, uint64_t size,
                        struct vb_error *error);

// Submits what is left, and waits for everything.
bool vb_stream_finish(struct vb_stream *stream, struct vb_error *error);

// Does the same and reads the timestamps. No copy may have been issued since the stream was last finished.
bool vb_stream_finish_timed(struct vb_stream *stream, const struct vb_timer *timer,
                            struct vb_elapsed *elapsed, struct vb_error *error);
