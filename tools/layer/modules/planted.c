// planted.h describes the settings.
#include "layer/layer.h"
#include "noise.h"

#include <stdlib.h>
#include <string.h>

static PFN_vkBeginCommandBuffer next_BeginCommandBuffer;
static PFN_vkFreeCommandBuffers next_FreeCommandBuffers;
static PFN_vkCmdDispatch next_CmdDispatch;
static PFN_vkQueueSubmit next_QueueSubmit;
static PFN_vkGetQueryPoolResults next_GetQueryPoolResults;

static struct planted_cost {
    VkCommandBuffer commands; // null where free
    double ms;
    double bias; // the noise that every submit of these commands shares
} costs[256];

static double submitted_ms; // the cost of the last submit

static struct planted_cost *find_cost(VkCommandBuffer commands) {
    for (size_t i = 0; i < VB_COUNT(costs); i++)
        if (costs[i].commands == commands)
            return &costs[i];
    return NULL;
}

static void forget(VkCommandBuffer commands) {
    struct planted_cost *cost = find_cost(commands);
    if (cost)
        *cost = (struct planted_cost){0};
}

static VkResult hook_BeginCommandBuffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info) {
    forget(commands);
    return next_BeginCommandBuffer(commands, info);
}

static void hook_FreeCommandBuffers(VkDevice device, VkCommandPool pool, uint32_t count,
                                    const VkCommandBuffer *commands) {
    for (uint32_t i = 0; i < count; i++)
        forget(commands[i]);
    next_FreeCommandBuffers(device, pool, count, commands);
}

static void hook_CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    struct planted_cost *cost = find_cost(commands);
    if (!cost)
        cost = find_cost(VK_NULL_HANDLE);
    if (!cost)
        abort();
    if (!cost->commands)
        cost->bias = noise_of_recording();
    cost->commands = commands;
    cost->ms += setting("VKBENCH_DISPATCH_COST") + setting("VKBENCH_GROUP_COST") * x * y * z;
    next_CmdDispatch(commands, x, y, z);
}

static VkResult hook_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    submitted_ms = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < submits[i].commandBufferCount; j++) {
            const struct planted_cost *cost = find_cost(submits[i].pCommandBuffers[j]);
            submitted_ms += cost ? cost->ms * cost->bias : 0;
        }
    if (submitted_ms > 0)
        submitted_ms *= noise_of_submit();
    VkResult result = next_QueueSubmit(queue, count, submits, fence);
    sleep_ms(submitted_ms);
    return result;
}

// If each iteration has a query pair of its own, the pairs share the cost.
static VkResult hook_GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                         size_t size, void *data, VkDeviceSize stride,
                                         VkQueryResultFlags flags) {
    VkResult result = next_GetQueryPoolResults(device, pool, first, count, size, data, stride, flags);
    uint64_t *timestamps = data;
    if (result != VK_SUCCESS || submitted_ms <= 0 || count % 2 || stride != sizeof *timestamps)
        return result;
    uint64_t span = (uint64_t)(2 * submitted_ms * VB_MS / count + 0.5);
    for (uint32_t i = 1; i < count; i++)
        timestamps[i] = timestamps[i - 1] + i % 2 * span;
    return result;
}

PFN_vkVoidFunction planted_wrap(const char *name, PFN_vkVoidFunction next) {
    if (setting("VKBENCH_DISPATCH_COST") <= 0 && setting("VKBENCH_GROUP_COST") <= 0)
        return next;
    WRAP(BeginCommandBuffer)
    WRAP(FreeCommandBuffers)
    WRAP(CmdDispatch)
    WRAP(QueueSubmit)
    WRAP(GetQueryPoolResults)
    return next;
}
