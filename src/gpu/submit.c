#include "gpu/submit.h"

#include "base/system.h"

// The listener is notified only after a wait this long, which makes the cost of notifying it negligible.
#define LONG_WAIT (100 * VB_MS)

// After this long the wake-up is a negligible share of a wait, and polling would only burn a core.
#define POLL_LIMIT (20 * VB_MS)

static bool has_timeline(const struct vb_waiter *waiter) {
    return waiter->by == VB_WAIT_TIMELINE || waiter->by == VB_WAIT_COUNTER;
}

bool vb_waiter_create(struct vb_gpu *gpu, struct vb_waiter *waiter, struct vb_error *error) {
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type};
    if (!has_timeline(waiter))
        return true;
    return VB_CREATE(gpu, error, vkCreateSemaphore, &info, &waiter->timeline);
}

static double wait_limit(const struct vb_gpu *gpu) {
    if (gpu->wait_limit > 0)
        return gpu->wait_limit;
    return gpu->iteration_timeout > 0 ? gpu->iteration_timeout : VB_DEFAULT_WAIT_LIMIT;
}

// Returns whether a queue's work is known to have ended. It waits for a fence, because vkDeviceWaitIdle has
// no timeout and is sure to return only on a lost device.
static bool queue_becomes_idle(struct vb_gpu *gpu) {
    struct vb_error ignored;
    VkFence fence = VK_NULL_HANDLE;
    uint64_t timeout = (uint64_t)wait_limit(gpu);
    bool created = !gpu->lost && vb_fence_create(gpu, &fence, &ignored);
    bool submitted = created && VB_GPU(gpu, &ignored, vkQueueSubmit, gpu->queue, 0, NULL, fence);
    bool idle = submitted && VB_GPU(gpu, &ignored, vkWaitForFences, gpu->device, 1, &fence, VK_TRUE, timeout);
    if (gpu->lost) {
        VkResult result = vkDeviceWaitIdle(gpu->device);
        idle = result == VK_SUCCESS || result == VK_ERROR_DEVICE_LOST;
    }
    if (idle || !submitted)
        vkDestroyFence(gpu->device, fence, NULL);
    return idle;
}

static bool becomes_idle(struct vb_gpu *gpu) {
    for (enum vb_queue kind = 0; kind < VB_QUEUE_COUNT; kind++) {
        struct vb_gpu *queue = vb_gpu_queue(gpu, kind);
        if (queue && !queue_becomes_idle(queue))
            return false;
    }
    return true;
}

// Checks a call that was made while work is pending. That work cannot be cancelled, so any failure counts as
// the loss of the device.
static bool check_pending(struct vb_gpu *gpu, VkResult result, const char *call, struct vb_error *error) {
    if (vb_gpu_check(gpu, result, call, error))
        return true;
    bool stuck = gpu->stuck || result == VK_TIMEOUT || !becomes_idle(gpu);
    vb_gpu_lose(gpu, call, stuck);
    error->code = VB_ERR_LOST;
    return false;
}
#define PENDING(gpu, error, function, ...) check_pending(gpu, function(__VA_ARGS__), #function, error)

static VkResult poll_once(const struct vb_gpu *gpu, const struct vb_waiter *waiter) {
    if (waiter->by == VB_WAIT_MEMORY)
        return *waiter->word ? VK_SUCCESS : VK_NOT_READY;
    if (!has_timeline(waiter))
        return vkGetFenceStatus(gpu->device, waiter->fence);
    uint64_t value = 0;
    VkResult result = vkGetSemaphoreCounterValueKHR(gpu->device, waiter->timeline, &value);
    return result == VK_SUCCESS && value < waiter->signals ? VK_NOT_READY : result;
}

static const char *poll_function(const struct vb_waiter *waiter) {
    return has_timeline(waiter) ? "vkGetSemaphoreCounterValue" : "vkGetFenceStatus";
}

static bool block(struct vb_gpu *gpu, const struct vb_waiter *waiter, struct vb_error *error) {
    VkSemaphoreWaitInfo wait = {
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &waiter->timeline, &waiter->signals};
    VkResult result = VK_TIMEOUT;
    // Wait a second at a time, so that time for which the process is suspended does not count as a hang.
    for (uint64_t left = (uint64_t)wait_limit(gpu); left && result == VK_TIMEOUT;) {
        uint64_t part = VB_MIN(left, (uint64_t)VB_SECOND);
        if (has_timeline(waiter))
            result = vkWaitSemaphoresKHR(gpu->device, &wait, part);
        else
            result = vkWaitForFences(gpu->device, 1, &waiter->fence, VK_TRUE, part);
        left -= part;
    }
    if (check_pending(gpu, result, has_timeline(waiter) ? "vkWaitSemaphores" : "vkWaitForFences", error))
        return true;
    if (result == VK_TIMEOUT)
        vb_error_set(error, VB_ERR_LOST, "%s did not finish in %g s. If it is only slow, raise --timeout",
                     gpu->iteration_timeout > 0 ? "the shader hung: one iteration"
                                                : "the device hung: a submit",
                     wait_limit(gpu) / VB_SECOND);
    return false;
}

// Waits for work that signals nothing, by submitting a fence, which covers all earlier submits.
static bool drain(struct vb_gpu *gpu, struct vb_error *error) {
    if (!PENDING(gpu, error, vkQueueSubmit, gpu->queue, 0, NULL, gpu->fence))
        return false;
    return block(gpu, &(struct vb_waiter){VB_WAIT_BLOCK, .fence = gpu->fence}, error);
}

static bool await(struct vb_gpu *gpu, const struct vb_waiter *waiter, double start, double *woke,
                  struct vb_error *error) {
    bool polls = waiter->by != VB_WAIT_BLOCK && waiter->by != VB_WAIT_TIMELINE;
    VkResult result = VK_NOT_READY;
    *woke = start;
    while (polls && result == VK_NOT_READY && *woke - start < POLL_LIMIT) {
        result = poll_once(gpu, waiter);
        *woke = vb_now();
    }
    if (result != VK_NOT_READY)
        return check_pending(gpu, result, poll_function(waiter), error);
    bool ok = waiter->by == VB_WAIT_MEMORY ? drain(gpu, error) : block(gpu, waiter, error);
    *woke = vb_now();
    if (ok && *woke - start > LONG_WAIT)
        vb_gpu_notify(gpu, VB_WORK_ENDS);
    return ok;
}

static bool submit_and_wait(struct vb_gpu *gpu, struct vb_waiter *waiter, VkCommandBuffer commands,
                            bool work_pending, struct vb_launch_times *times, struct vb_error *error) {
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VkTimelineSemaphoreSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .signalSemaphoreValueCount = 1,
                                            .pSignalSemaphoreValues = &waiter->signals};
    if (has_timeline(waiter)) {
        waiter->signals++;
        submit.pNext = &signal;
        submit.signalSemaphoreCount = 1;
        submit.pSignalSemaphores = &waiter->timeline;
    }
    waiter->fence = has_timeline(waiter) || waiter->by == VB_WAIT_MEMORY ? VK_NULL_HANDLE : gpu->fence;
    // The thread's CPU clock is slow to read, so it is read outside the round trip. Reading it twice shows
    // its own cost, which is subtracted.
    double cpu_idle = waiter->times_cpu ? vb_thread_time() : 0;
    double cpu_start = waiter->times_cpu ? vb_thread_time() : 0;
    double start = vb_now(), woke;
    VkResult result = vkQueueSubmit(gpu->queue, 1, &submit, waiter->fence);
    if (result != VK_SUCCESS && work_pending)
        return check_pending(gpu, result, "vkQueueSubmit", error);
    if (result != VK_SUCCESS)
        return vb_gpu_check(gpu, result, "vkQueueSubmit", error);
    double submitted = vb_now();
    if (!await(gpu, waiter, start, &woke, error))
        return false;
    double cpu = cpu_start > cpu_idle ? vb_thread_time() - cpu_start - (cpu_start - cpu_idle) : 0;
    if (times)
        *times = (struct vb_launch_times){0, submitted - start, woke - start, start, VB_MAX(cpu, 0)};
    return true;
}

// Makes sure that the queue is idle. A wait on a lost device may report success, so this asks once more.
static bool confirm(struct vb_gpu *gpu, const struct vb_waiter *waiter, struct vb_error *error) {
    if (waiter->by == VB_WAIT_MEMORY) {
        bool ok = PENDING(gpu, error, vkResetFences, gpu->device, 1, &gpu->fence);
        ok = ok && drain(gpu, error);
        return ok && VB_GPU(gpu, error, vkGetFenceStatus, gpu->device, gpu->fence);
    }
    VkResult result = poll_once(gpu, waiter);
    if (result == VK_NOT_READY && has_timeline(waiter))
        return vb_fail(error, VB_ERR_DRIVER,
                       "the driver failed: a wait ended before its semaphore was signalled");
    return vb_gpu_check(gpu, result, poll_function(waiter), error);
}

bool vb_gpu_launch(struct vb_gpu *gpu, struct vb_waiter *waiter, VkCommandBuffer ahead,
                   VkCommandBuffer commands, struct vb_launch_times *times, struct vb_error *error) {
    if (gpu->lost)
        return vb_fail(error, VB_ERR_LOST, "the device was lost earlier, in %s", gpu->lost);
    if (waiter->by == VB_WAIT_MEMORY)
        *waiter->word = 0;
    if (!VB_GPU(gpu, error, vkResetFences, gpu->device, 1, &gpu->fence))
        return false;
    if (ahead && !vb_gpu_submit(gpu, ahead, VK_NULL_HANDLE, error))
        return false;
    if (!submit_and_wait(gpu, waiter, commands, ahead != VK_NULL_HANDLE, times, error))
        return false;
    return confirm(gpu, waiter, error);
}

bool vb_gpu_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_launch_times *times,
                struct vb_error *error) {
    struct vb_waiter waiter = {gpu->poll ? VB_WAIT_POLL : VB_WAIT_BLOCK};
    return vb_gpu_launch(gpu, &waiter, VK_NULL_HANDLE, commands, times, error);
}

bool vb_gpu_submit(struct vb_gpu *gpu, VkCommandBuffer commands, VkFence fence, struct vb_error *error) {
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    return VB_GPU(gpu, error, vkQueueSubmit, gpu->queue, 1, &submit, fence);
}

bool vb_gpu_submit_batches(struct vb_gpu *gpu, const VkSubmitInfo *batches, uint32_t count, VkFence fence,
                           struct vb_error *error) {
    if (gpu->lost)
        return vb_fail(error, VB_ERR_LOST, "the device was lost earlier, in %s", gpu->lost);
    return PENDING(gpu, error, vkQueueSubmit, gpu->queue, count, batches, fence);
}

bool vb_gpu_wait(struct vb_gpu *gpu, VkFence fence, struct vb_error *error) {
    struct vb_waiter waiter = {gpu->poll ? VB_WAIT_POLL : VB_WAIT_BLOCK, .fence = fence};
    double woke;
    if (!await(gpu, &waiter, vb_now(), &woke, error))
        return false;
    return VB_GPU(gpu, error, vkResetFences, gpu->device, 1, &fence);
}
