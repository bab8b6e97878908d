// The scheduler runs several queues on a driver's one. It passes a batch on to the driver once the signals
// that the batch waits for have been passed on, so the driver's queue never blocks.
#pragma once

#include "layer/layer.h"

// The address of this is the queue's handle.
struct added_queue {
    void *key; // the loader's table, which a dispatchable handle must start with
    uint32_t family, index;
    VkQueue real;
    PFN_vkQueueSubmit submit;
    struct held_batch *first, *last;
    VkResult failure; // of a batch that was passed on after its submit had returned
    pthread_t thread;
    bool has_thread, stopping;
};

// Does what vkQueueSubmit does for one batch, which is held back for `delay_ms`.
VkResult scheduler_submit(struct added_queue *queue, const VkSubmitInfo *batch, double delay_ms,
                          VkFence fence);

// Waits until the queue's batches have all been passed on, and then calls `wait` for the driver's queue.
VkResult scheduler_wait_idle(struct added_queue *queue, PFN_vkQueueWaitIdle wait);

// Ends the queue's thread. Batches that still wait for a semaphore are dropped.
void scheduler_stop(struct added_queue *queue);

// The scheduler must know every semaphore, and each value that the host gives to one.
void scheduler_add_semaphore(VkSemaphore handle, bool timeline, uint64_t value);
void scheduler_remove_semaphore(VkSemaphore handle);
void scheduler_signal(VkSemaphore handle, uint64_t value);
