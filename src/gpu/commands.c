#include "gpu/commands.h"

VkPipelineStageFlags vb_commands_stages(const struct vb_gpu *gpu) {
    return vb_gpu_computes(gpu) ? VB_BOTH_STAGES : VK_PIPELINE_STAGE_TRANSFER_BIT;
}

bool vb_commands_begin_bare(struct vb_gpu *gpu, VkCommandBuffer *commands, bool once,
                            struct vb_error *error) {
    VkCommandBufferAllocateInfo allocate = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->commands,
        .commandBufferCount = 1,
    };
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = once ? VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT : 0};
    if (!*commands && !VB_GPU(gpu, error, vkAllocateCommandBuffers, gpu->device, &allocate, commands)) {
        *commands = VK_NULL_HANDLE;
        return false;
    }
    return VB_GPU(gpu, error, vkBeginCommandBuffer, *commands, &begin);
}

bool vb_commands_begin(struct vb_gpu *gpu, VkCommandBuffer *commands, struct vb_error *error) {
    if (!vb_commands_begin_bare(gpu, commands, false, error))
        return false;
    vb_commands_barrier(*commands, vb_commands_stages(gpu));
    return true;
}

bool vb_commands_end(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_error *error) {
    return VB_GPU(gpu, error, vkEndCommandBuffer, commands);
}

bool vb_commands_run(struct vb_gpu *gpu, VkCommandBuffer commands, struct vb_error *error) {
    if (!vb_commands_end(gpu, commands, error))
        return false;
    return vb_gpu_run(gpu, commands, NULL, error);
}

void vb_commands_free(struct vb_gpu *gpu, VkCommandBuffer *commands) {
    if (*commands && !gpu->stuck)
        vkFreeCommandBuffers(gpu->device, gpu->commands, 1, commands);
    *commands = VK_NULL_HANDLE;
}

static VkAccessFlags writes_of(VkPipelineStageFlags stages) {
    return (stages & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT ? VK_ACCESS_SHADER_WRITE_BIT : 0U) |
           (stages & VK_PIPELINE_STAGE_TRANSFER_BIT ? VK_ACCESS_TRANSFER_WRITE_BIT : 0U);
}

void vb_commands_barrier(VkCommandBuffer commands, VkPipelineStageFlags stages) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes_of(stages), writes_of(stages)};
    if (stages & VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT)
        barrier.dstAccessMask |= VK_ACCESS_SHADER_READ_BIT;
    if (stages & VK_PIPELINE_STAGE_TRANSFER_BIT)
        barrier.dstAccessMask |= VK_ACCESS_TRANSFER_READ_BIT;
    vkCmdPipelineBarrier(commands, stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void vb_commands_to_uniforms(VkCommandBuffer commands, VkPipelineStageFlags stages) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes_of(stages),
                               VK_ACCESS_UNIFORM_READ_BIT};
    vkCmdPipelineBarrier(commands, stages, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

void vb_commands_to_host(VkCommandBuffer commands, VkPipelineStageFlags stages) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, writes_of(stages),
                               VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT};
    vkCmdPipelineBarrier(commands, stages, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void execution_barrier(VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, NULL, 0, NULL, 0, NULL);
}

bool vb_commands_prepare_timestamps(struct vb_gpu *gpu, struct vb_error *error) {
    if (!gpu->timestamps || vb_gpu_computes(gpu))
        return true;
    struct vb_gpu *main_queue = vb_gpu_queue(gpu, VB_MAIN_QUEUE);
    VkCommandBuffer commands = VK_NULL_HANDLE;
    bool ok = vb_commands_begin_bare(main_queue, &commands, true, error);
    if (ok)
        vkCmdResetQueryPool(commands, gpu->timestamps, 0, 2);
    ok = ok && vb_commands_run(main_queue, commands, error);
    vb_commands_free(main_queue, &commands);
    return ok;
}

void vb_commands_timestamp_start(const struct vb_gpu *gpu, VkCommandBuffer commands) {
    if (!gpu->timestamps)
        return;
    if (vb_gpu_computes(gpu))
        vkCmdResetQueryPool(commands, gpu->timestamps, 0, 2);
    execution_barrier(commands);
    // A timestamp at TOP_OF_PIPE would not wait for earlier commands. No timestamp holds back later
    // commands either, so a barrier follows it.
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu->timestamps, 0);
    execution_barrier(commands);
}

void vb_commands_timestamp_end(const struct vb_gpu *gpu, VkCommandBuffer commands) {
    if (gpu->timestamps)
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu->timestamps, 1);
}

bool vb_commands_read_timestamps(struct vb_gpu *gpu, uint64_t timestamps[2], struct vb_error *error) {
    // VK_QUERY_RESULT_WAIT_BIT is not set, because it would hang on a query that the driver never writes.
    VkResult result = VK_NOT_READY;
    if (gpu->timestamps)
        result = vkGetQueryPoolResults(gpu->device, gpu->timestamps, 0, 2, 2 * sizeof *timestamps, timestamps,
                                       sizeof *timestamps, VK_QUERY_RESULT_64_BIT);
    if (result != VK_NOT_READY)
        return vb_gpu_check(gpu, result, "vkGetQueryPoolResults", error);
    timestamps[0] = timestamps[1] = 0;
    return true;
}
