// Submitting to the queue, and waiting for it.
#pragma once

#include "gpu/device.h"

// Host times of one submit.
struct vb_submit_times {
    double call;       // vkQueueSubmit alone
    double round_trip; // from before it until the wait ended
    double start;      // when that was, by vb_now
    double cpu;        // this thread's part of the round trip; 0 if not asked for, or its clock is too coarse
};

// The ways that poll give up after a while, and block.
enum vb_wait {
    VB_WAIT_BLOCK,    // on the fence
    VB_WAIT_POLL,     // the fence
    VB_WAIT_TIMELINE, // block on a timeline semaphore
    VB_WAIT_COUNTER,  // poll its value
    VB_WAIT_MEMORY,   // poll a word that the commands write, with nothing to signal
};

struct vb_waiter {
    enum vb_wait by;
    bool times_cpu;
    VkFence fence; // only vb_gpu_wait sets it; otherwise the fence is the device's own
    VkSemaphore timeline;
    uint64_t signals;
    volatile uint32_t *word; // mapped and coherent; the caller sets it. It is cleared before each submit
};

// Destroy the waiter even if creating it fails.
bool vb_waiter_create(struct vb_gpu *gpu, struct vb_waiter *waiter, enum vb_wait by, struct vb_error *error);
void vb_waiter_destroy(struct vb_gpu *gpu, struct vb_waiter *waiter);

// Submits, and waits until the work is done. `times` may be NULL.
bool vb_gpu_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_submit_times *times,
                struct vb_error *error);

// The same, waiting in a given way. `ahead`, if not null, is submitted just before and is not timed.
bool vb_gpu_launch(struct vb_gpu *gpu, struct vb_waiter *waiter, VkCommandBuffer ahead,
                   VkCommandBuffer commands, struct vb_submit_times *times, struct vb_error *error);

// Submits without waiting. The fence must not be signalled.
bool vb_gpu_submit(struct vb_gpu *gpu, VkCommandBuffer commands, VkFence fence, struct vb_error *error);

// Waits as vb_gpu_run does for the fence of such a submit, and resets it.
bool vb_gpu_wait(struct vb_gpu *gpu, VkFence fence, struct vb_error *error);
