#include "gpu/placement.h"

#include "gpu/buffer.h"

#include <inttypes.h>

// Finds the memory types that can hold a kernel's buffers, as a bit for each.
static bool find_usable_types(struct vb_gpu *gpu, uint32_t *usable, struct vb_error *error) {
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 256, .usage = VB_BUFFER_USAGE};
    VkBuffer buffer;
    if (!VB_CREATE(gpu, error, vkCreateBuffer, &info, &buffer))
        return false;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    vkDestroyBuffer(gpu->device, buffer, NULL);
    *usable = 0;
    for (uint32_t i = 0; i < gpu->physical->memory.memoryTypeCount; i++)
        if (vb_physical_memory_type(gpu->physical, needs.memoryTypeBits & 1U << i, 0) >= 0)
            *usable |= 1U << i;
    return true;
}

static bool fail_type(const struct vb_physical *physical, uint64_t type, uint32_t usable,
                      struct vb_error *error) {
    const VkPhysicalDeviceMemoryProperties *memory = &physical->memory;
    const char *name = physical->properties.deviceName;
    if (type >= memory->memoryTypeCount)
        vb_error_set(error, VB_ERR_USAGE, "%s has no memory type %" PRIu64 ".", name, type);
    else
        vb_error_set(error, VB_ERR_USAGE, "memory type %" PRIu64 " of %s cannot hold a kernel's buffers.",
                     type, name);
    VB_EXTEND(error->message, " The types for buffers are:");
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++)
        if (usable >> i & 1)
            VB_EXTEND(error->message, "\n  %u  %s, in a heap of %s", i,
                      vb_show_memory_flags(memory->memoryTypes[i].propertyFlags).text,
                      vb_show_bytes(memory->memoryHeaps[memory->memoryTypes[i].heapIndex].size).text);
    return false;
}

bool vb_gpu_place_buffers(struct vb_gpu *gpu, const struct vb_sampling *sampling, struct vb_caps *caps,
                          struct vb_error *error) {
    if (!sampling->has_memory_type)
        return true;
    const struct vb_physical *physical = gpu->physical;
    uint32_t usable;
    if (!find_usable_types(gpu, &usable, error))
        return false;
    uint64_t type = sampling->memory_type;
    if (type >= physical->memory.memoryTypeCount || !(usable >> type & 1))
        return fail_type(physical, type, usable, error);
    gpu->has_memory_type = true;
    gpu->memory_type = (uint32_t)type;
    caps->mappable_memory = vb_physical_mappable_memory(physical, (int)type);
    uint32_t heap = physical->memory.memoryTypes[type].heapIndex;
    if (heap != vb_physical_default_heap(physical))
        caps->memory = vb_physical_usable_memory(physical, heap);
    return true;
}
