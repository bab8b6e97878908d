#include "gpu/buffer.h"

#include "gpu/commands.h"

#include <stdlib.h>
#include <string.h>

bool vb_memory_allocate(struct vb_gpu *gpu, VkDeviceMemory *memory, uint64_t size, int type,
                        VkMemoryAllocateFlags flags, struct vb_error *error) {
    if (type < 0)
        return vb_fail(error, VB_ERR_DRIVER, "the driver failed: it has no suitable memory type");
    VkMemoryAllocateFlagsInfo flags_info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL, flags};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, flags ? &flags_info : NULL, size,
                                 (uint32_t)type};
    return VB_CREATE(gpu, error, vkAllocateMemory, &info, memory);
}

// Returns the best of the `allowed` memory types, or -1.
static int best_type(const struct vb_physical *physical, uint32_t allowed, enum vb_placement placement) {
    if (placement == VB_ON_DEVICE)
        return vb_physical_memory_type(physical, allowed, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (placement == VB_MAPPED_ON_DEVICE)
        return vb_physical_memory_type(physical, allowed, VB_MAPPABLE_ON_DEVICE);
    // The host reads uncached memory very slowly, so that is used only if the device has no cached memory.
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    int cached = vb_physical_memory_type(physical, allowed, visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    return cached >= 0 ? cached : vb_physical_memory_type(physical, allowed, visible);
}

bool vb_buffer_create_as(struct vb_gpu *gpu, struct vb_buffer *buffer, struct vb_buffer_params params,
                         struct vb_error *error) {
    *buffer = (struct vb_buffer){.size = params.size};
    if (params.placement == VB_IN_PROCESS) {
        buffer->mapped = malloc(params.size);
        return buffer->mapped || vb_fail_memory(error);
    }
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = params.size,
        .usage = params.usage | VB_BUFFER_USAGE,
    };
    uint32_t families[VB_QUEUE_COUNT];
    uint32_t family_count = params.concurrent ? vb_gpu_families(gpu, families) : 1;
    if (family_count > 1) {
        info.sharingMode = VK_SHARING_MODE_CONCURRENT;
        info.queueFamilyIndexCount = family_count;
        info.pQueueFamilyIndices = families;
    }
    if (!VB_CREATE(gpu, error, vkCreateBuffer, &info, &buffer->handle))
        return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
    int type = best_type(gpu->physical, needs.memoryTypeBits, params.placement);
    if (params.placement != VB_ON_HOST && gpu->has_memory_type) {
        type = (int)gpu->memory_type;
        if (!(needs.memoryTypeBits >> type & 1))
            return vb_fail_skip(error, "the chosen memory type cannot hold its buffers",
                                "the driver does not allow type %d for this usage", type);
    }
    buffer->memory_type = (uint32_t)type;
    bool addressed = params.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    VkMemoryAllocateFlags allocate_flags = addressed ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0;
    if (!vb_memory_allocate(gpu, &buffer->memory, needs.size, type, allocate_flags, error))
        return false;
    if (!VB_GPU(gpu, error, vkBindBufferMemory, gpu->device, buffer->handle, buffer->memory, 0))
        return false;
    VkBufferDeviceAddressInfo query = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer->handle};
    if (addressed)
        buffer->address = vkGetBufferDeviceAddressKHR(gpu->device, &query);
    if (params.placement == VB_ON_DEVICE)
        return true;
    return VB_GPU(gpu, error, vkMapMemory, gpu->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

bool vb_buffer_create(struct vb_gpu *gpu, struct vb_buffer *buffer, uint64_t size, bool host,
                      VkBufferUsageFlags usage, struct vb_error *error) {
    struct vb_buffer_params params = {size, host ? VB_ON_HOST : VB_ON_DEVICE, usage};
    return vb_buffer_create_as(gpu, buffer, params, error);
}

void vb_buffer_destroy(struct vb_gpu *gpu, struct vb_buffer *buffer) {
    if (!buffer->handle) {
        free(buffer->mapped);
    } else if (!gpu->stuck) {
        vkDestroyBuffer(gpu->device, buffer->handle, NULL);
        vkFreeMemory(gpu->device, buffer->memory, NULL);
    }
    *buffer = (struct vb_buffer){0};
}

static VkMappedMemoryRange range_of(const struct vb_buffer *buffer, uint64_t size) {
    const uint64_t largest_atom = 256; // the most that nonCoherentAtomSize may be
    uint64_t used = vb_div_up(VB_MAX(size, 1), largest_atom) * largest_atom;
    return (VkMappedMemoryRange){VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, buffer->memory, 0,
                                 used < buffer->size ? used : VK_WHOLE_SIZE};
}

bool vb_buffer_flush(struct vb_gpu *gpu, const struct vb_buffer *buffer, uint64_t size,
                     struct vb_error *error) {
    VkMappedMemoryRange range = range_of(buffer, size);
    return !buffer->handle || VB_GPU(gpu, error, vkFlushMappedMemoryRanges, gpu->device, 1, &range);
}

bool vb_buffer_invalidate(struct vb_gpu *gpu, const struct vb_buffer *buffer, uint64_t size,
                          struct vb_error *error) {
    VkMappedMemoryRange range = range_of(buffer, size);
    return !buffer->handle || VB_GPU(gpu, error, vkInvalidateMappedMemoryRanges, gpu->device, 1, &range);
}

bool vb_staging_create(struct vb_staging *staging, struct vb_gpu *gpu, uint64_t size,
                       struct vb_error *error) {
    *staging = (struct vb_staging){.gpu = gpu};
    return vb_buffer_create(gpu, &staging->buffer, size, true, 0, error);
}

void vb_staging_destroy(struct vb_staging *staging) {
    vb_commands_free(staging->gpu, &staging->commands);
    vb_buffer_destroy(staging->gpu, &staging->buffer);
}

static bool copy(struct vb_staging *staging, VkBuffer from, VkBuffer to, VkBufferCopy region,
                 struct vb_error *error) {
    if (!vb_commands_begin(staging->gpu, &staging->commands, error))
        return false;
    vkCmdCopyBuffer(staging->commands, from, to, 1, &region);
    vb_commands_to_host(staging->commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    return vb_commands_run(staging->gpu, staging->commands, error);
}

bool vb_staging_fill(struct vb_staging *staging, uint8_t byte, uint64_t size, struct vb_error *error) {
    memset(staging->buffer.mapped, byte, VB_MIN(size, staging->buffer.size));
    return vb_buffer_flush(staging->gpu, &staging->buffer, size, error);
}

bool vb_staging_upload(struct vb_staging *staging, const struct vb_buffer *to, const void *bytes,
                       uint64_t size, struct vb_error *error) {
    if (!to->handle) {
        memcpy(to->mapped, bytes, size);
        return true;
    }
    for (uint64_t at = 0; at < size; at += staging->buffer.size) {
        VkBufferCopy region = {.dstOffset = at, .size = VB_MIN(size - at, staging->buffer.size)};
        memcpy(staging->buffer.mapped, (const char *)bytes + at, region.size);
        if (!vb_buffer_flush(staging->gpu, &staging->buffer, size, error))
            return false;
        if (!copy(staging, staging->buffer.handle, to->handle, region, error))
            return false;
    }
    return true;
}

bool vb_staging_download(struct vb_staging *staging, const struct vb_buffer *from, void *bytes, uint64_t size,
                         struct vb_error *error) {
    if (!from->handle) {
        memcpy(bytes, from->mapped, size);
        return true;
    }
    for (uint64_t at = 0; at < size; at += staging->buffer.size) {
        VkBufferCopy region = {.srcOffset = at, .size = VB_MIN(size - at, staging->buffer.size)};
        if (!copy(staging, from->handle, staging->buffer.handle, region, error))
            return false;
        if (!vb_buffer_invalidate(staging->gpu, &staging->buffer, size, error))
            return false;
        memcpy((char *)bytes + at, staging->buffer.mapped, region.size);
    }
    return true;
}
