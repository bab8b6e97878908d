#include "gpu/submit.h"

#include "base/system.h"

// Far beyond any submit that we plan, yet long enough for lavapipe, which compiles inside the first one.
#define WAIT_LIMIT (40 * VB_SECOND)

// After this long the wake-up is a negligible share of a wait, and polling would only burn a core.
#define POLL_LIMIT (20 * VB_MS)

static bool wait_for_fence(struct vb_gpu *gpu, double start, struct vb_error *error) {
    VkResult result = VK_NOT_READY;
    while (gpu->poll && result == VK_NOT_READY && vb_now() - start < POLL_LIMIT)
        result = vkGetFenceStatus(gpu->device, gpu->fence);
    const char *call = result == VK_NOT_READY ? "vkWaitForFences" : "vkGetFenceStatus";
    // A second at a time, so that a process that was suspended meanwhile does not take that for a hang.
    for (int i = 0; i < WAIT_LIMIT / VB_SECOND && (result == VK_NOT_READY || result == VK_TIMEOUT); i++)
        result = vkWaitForFences(gpu->device, 1, &gpu->fence, VK_TRUE, (uint64_t)VB_SECOND);
    if (vb_vk_check(result, call, error))
        return true;
    // Whatever the cause, the submit may still be pending, and cannot be cancelled.
    gpu->lost = true;
    if (result == VK_TIMEOUT)
        return vb_fail(error, VB_ERR_LOST, "the device hung: a submit did not finish in %.0f s",
                       WAIT_LIMIT / VB_SECOND);
    error->code = VB_ERR_LOST;
    return false;
}

bool vb_gpu_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_submit_times *times,
                struct vb_error *error) {
    if (gpu->lost)
        return vb_fail(error, VB_ERR_LOST, "the device was lost: an earlier submit failed");
    if (!VB_GPU(gpu, error, vkResetFences, gpu->device, 1, &gpu->fence))
        return false;
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    double start = vb_now();
    if (!VB_GPU(gpu, error, vkQueueSubmit, gpu->queue, 1, &submit, gpu->fence))
        return false;
    double submitted = vb_now();
    if (!wait_for_fence(gpu, start, error))
        return false;
    if (times)
        *times = (struct vb_submit_times){.call = submitted - start, .round_trip = vb_now() - start};
    // A wait on a lost device may report success.
    return VB_GPU(gpu, error, vkGetFenceStatus, gpu->device, gpu->fence);
}
