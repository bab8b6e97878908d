// A feed keeps the queue full of a kernel's iterations, outside any figure. It has two command buffers with
// the same iterations, which take turns. The queue has only one pair of timestamp queries, and the first
// command buffer writes them. If the host runs the kernel's iterations, copies by the device take their
// place.
#pragma once

#include "harness/kernel.h"

// With two submits of this length in the queue, the host has this long to add the next.
#define VB_SHORT_SUBMIT (2 * VB_MS)

struct vb_feed {
    struct vb_kernel *kernel;
    uint32_t iterations; // in each command buffer
    VkCommandBuffer commands[2];
    VkFence fences[2];
    uint64_t submitted, finished;
};

// Set `kernel` first. Unless `iterations` is set too, a submit gets enough of them to last `submit_ns`.
// Destroy the feed even if this fails.
bool vb_feed_create(struct vb_feed *feed, double submit_ns, struct vb_error *error);
void vb_feed_destroy(struct vb_feed *feed);

// Returns false on a transfer queue, whose queries cannot be reset between two submits.
bool vb_feed_has_timestamps(const struct vb_feed *feed);

// Submits the next command buffer.
bool vb_feed_submit(struct vb_feed *feed, struct vb_error *error);

// Submits the next command buffer, and then waits for the oldest one in the queue.
bool vb_feed_advance(struct vb_feed *feed, struct vb_error *error);

// Waits for what is still in the queue.
bool vb_feed_drain(struct vb_feed *feed, struct vb_error *error);
