// damage.h describes the settings.
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

static PFN_vkUpdateDescriptorSets next_UpdateDescriptorSets;
static PFN_vkQueueSubmit next_QueueSubmit;

static VkDescriptorBufferInfo output;

static void hook_UpdateDescriptorSets(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes,
                                      uint32_t copy_count, const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; i < count; i++)
        if (writes[i].descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
            output = writes[i].pBufferInfo[writes[i].descriptorCount - 1];
    next_UpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static void must_succeed(VkResult result) {
    if (result != VK_SUCCESS)
        abort();
}

static void overwrite(const struct device *device, VkQueue queue) {
#define CALL(name) ((PFN_vk##name)device->next.GetDeviceProcAddr(device->handle, "vk" #name))
    VkCommandBufferAllocateInfo allocate = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    VkCommandBuffer commands;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must_succeed(CALL(QueueWaitIdle)(queue));
    must_succeed(CALL(CreateCommandPool)(device->handle, &pool, NULL, &allocate.commandPool));
    must_succeed(CALL(AllocateCommandBuffers)(device->handle, &allocate, &commands));
    memcpy(commands, &device->key, sizeof device->key); // as the loader does for an application's
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    must_succeed(CALL(BeginCommandBuffer)(commands, &begin));
    CALL(CmdFillBuffer)(commands, output.buffer, output.offset, VB_MIN(output.range, 256), 0x5A5A5A5A);
    must_succeed(CALL(EndCommandBuffer)(commands));
    must_succeed(CALL(QueueSubmit)(queue, 1, &submit, VK_NULL_HANDLE));
    must_succeed(CALL(QueueWaitIdle)(queue));
    CALL(DestroyCommandPool)(device->handle, allocate.commandPool, NULL);
}

static VkResult hook_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    VkResult result = next_QueueSubmit(queue, count, submits, fence);
    const struct device *device = device_of(queue);
    if (result != VK_SUCCESS || !device->dispatched)
        return result;
    FILE *tally = fopen(getenv("VKBENCH_DAMAGE_TALLY"), "ab");
    if (!tally || fputc('.', tally) == EOF)
        abort();
    if ((double)ftell(tally) == setting("VKBENCH_DAMAGE_AFTER"))
        overwrite(device, queue);
    fclose(tally);
    return result;
}

PFN_vkVoidFunction damage_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_DAMAGE_TALLY"))
        return next;
    WRAP(UpdateDescriptorSets)
    WRAP(QueueSubmit)
    return next;
}
