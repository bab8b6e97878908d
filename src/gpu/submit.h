// Submitting to the queue, and waiting for it.
#pragma once

#include "gpu/device.h"

// Host times of one submit.
struct vb_submit_times {
    double call;       // vkQueueSubmit alone
    double round_trip; // from before it until the wait ended
};

// Submits, and waits until the work is done. `times` may be NULL.
bool vb_gpu_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_submit_times *times,
                struct vb_error *error);
