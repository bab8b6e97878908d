// Submitting to a queue, and waiting for it.
#pragma once

#include "gpu/device.h"

// The times of recording a command buffer and submitting it, on the host's clock.
struct vb_launch_times {
    double record;     // a submit leaves this 0, for a caller that has timed the recording to set
    double call;       // of vkQueueSubmit alone
    double round_trip; // from before that call until the wait ended
    double start;      // vb_now() before that call
    double cpu; // this thread's CPU time in the round trip; 0 without `times_cpu` or a fine enough clock
};

// How the host waits for a submit. The methods that poll give up after a while, and block.
enum vb_wait {
    VB_WAIT_BLOCK,    // block on the fence
    VB_WAIT_POLL,     // poll the fence
    VB_WAIT_TIMELINE, // block on a timeline semaphore
    VB_WAIT_COUNTER,  // poll that semaphore's counter
    VB_WAIT_MEMORY,   // signal nothing, and poll a word that the commands write
};

struct vb_waiter {
    enum vb_wait by;
    bool times_cpu;
    VkFence fence; // the fence that the last submit signals, if it signals one
    VkSemaphore timeline;
    uint64_t signals; // the value that the last submit signals
    // For VB_WAIT_MEMORY, the caller points this at coherent mapped memory. It is cleared before each submit.
    volatile uint32_t *word;
};

// Creates the timeline semaphore if the method of waiting needs one. The caller destroys that.
bool vb_waiter_create(struct vb_gpu *gpu, struct vb_waiter *waiter, struct vb_error *error);

// Submits, and waits until the work is done. `times` may be NULL.
bool vb_gpu_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_launch_times *times,
                struct vb_error *error);

// Does the same with the waiter's method. If `ahead` is not null, it is submitted first and is not timed.
bool vb_gpu_launch(struct vb_gpu *gpu, struct vb_waiter *waiter, VkCommandBuffer ahead,
                   VkCommandBuffer commands, struct vb_launch_times *times, struct vb_error *error);

// Submits without waiting. The fence must not be signalled.
bool vb_gpu_submit(struct vb_gpu *gpu, VkCommandBuffer commands, VkFence fence, struct vb_error *error);

// Does the same for batches that work on other queues may depend on. A failure counts as the loss of the
// device, after which every queue is idle or the device is stuck.
bool vb_gpu_submit_batches(struct vb_gpu *gpu, const VkSubmitInfo *batches, uint32_t count, VkFence fence,
                           struct vb_error *error);

// Waits for the fence of such a submit in the way that vb_gpu_run waits, and resets it.
bool vb_gpu_wait(struct vb_gpu *gpu, VkFence fence, struct vb_error *error);
