// minimum.h describes the settings. All types of memory are really the driver's first type.
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

static PFN_vkGetPhysicalDeviceMemoryProperties next_GetPhysicalDeviceMemoryProperties;
static PFN_vkGetPhysicalDeviceMemoryProperties2 next_GetPhysicalDeviceMemoryProperties2;
static PFN_vkGetBufferMemoryRequirements next_GetBufferMemoryRequirements;
static PFN_vkGetImageMemoryRequirements next_GetImageMemoryRequirements;
static PFN_vkAllocateMemory next_AllocateMemory;
static PFN_vkFreeMemory next_FreeMemory;
static PFN_vkMapMemory next_MapMemory;
static PFN_vkFlushMappedMemoryRanges next_FlushMappedMemoryRanges;
static PFN_vkInvalidateMappedMemoryRanges next_InvalidateMappedMemoryRanges;

enum { DEVICE, HOST, BAR, TYPE_COUNT };

// A program allocates on one thread at a time.
static struct block {
    VkDeviceMemory handle;
    VkDeviceSize size;
    uint32_t type;
    char *real, *cache; // of non-coherent memory: what the device sees, and what the host does
} blocks[4096];
static VkDeviceSize used[TYPE_COUNT];

static struct block *block_of(VkDeviceMemory handle) {
    for (size_t i = 0; i < VB_COUNT(blocks); i++)
        if (blocks[i].handle == handle)
            return &blocks[i];
    abort();
}

static bool is_coherent(void) {
    return !setting_is("VKBENCH_MINIMUM_HOST", "noncoherent");
}

static uint32_t count_types(void) {
    return setting("VKBENCH_MINIMUM_BAR") > 0 ? TYPE_COUNT : BAR;
}

static VkDeviceSize heap_size(uint32_t type) {
    if (type == BAR)
        return (VkDeviceSize)setting("VKBENCH_MINIMUM_BAR") * VB_MIB;
    VkDeviceSize size = (VkDeviceSize)setting("VKBENCH_MINIMUM_HEAP") * VB_MIB;
    return type == DEVICE && size ? size : 2 * VB_GIB;
}

static void hook_GetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical,
                                                   VkPhysicalDeviceMemoryProperties *out) {
    (void)physical;
    VkMemoryPropertyFlags coherent = is_coherent() ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    VkMemoryPropertyFlags host = coherent;
    if (!setting_is("VKBENCH_MINIMUM_HOST", "uncached"))
        host |= VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = count_types(),
        .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, DEVICE},
                        {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | host, HOST},
                        {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | coherent,
                         BAR}},
        .memoryHeapCount = count_types(),
        .memoryHeaps = {{heap_size(DEVICE), VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
                        {heap_size(HOST)},
                        {heap_size(BAR), VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}},
    };
}

static void hook_GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice physical,
                                                    VkPhysicalDeviceMemoryProperties2 *out) {
    next_GetPhysicalDeviceMemoryProperties2(physical, out);
    hook_GetPhysicalDeviceMemoryProperties(physical, &out->memoryProperties);
    // The driver gives a budget only for its own heap.
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    for (uint32_t heap = HOST; budget && heap < count_types(); heap++)
        budget->heapBudget[heap] = heap_size(heap);
}

static void hook_GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *out) {
    next_GetBufferMemoryRequirements(device, buffer, out);
    out->memoryTypeBits = (1U << count_types()) - 1;
}

static void hook_GetImageMemoryRequirements(VkDevice device, VkImage image, VkMemoryRequirements *out) {
    next_GetImageMemoryRequirements(device, image, out);
    out->memoryTypeBits = (1U << count_types()) - 1;
}

static VkResult hook_AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkDeviceMemory *out) {
    uint32_t type = info->memoryTypeIndex;
    if (used[type] + info->allocationSize > heap_size(type))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    VkResult result = next_AllocateMemory(device, &real, allocator, out);
    if (result == VK_SUCCESS) {
        *block_of(VK_NULL_HANDLE) = (struct block){*out, info->allocationSize, type};
        used[type] += info->allocationSize;
    }
    return result;
}

static void hook_FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator) {
    struct block *block = block_of(memory);
    used[block->type] -= block->size;
    free(block->cache);
    *block = (struct block){0};
    next_FreeMemory(device, memory, allocator);
}

static VkResult hook_MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                               VkMemoryMapFlags flags, void **out) {
    struct block *block = block_of(memory);
    if (block->type == DEVICE || offset)
        return VK_ERROR_MEMORY_MAP_FAILED;
    VkResult result = next_MapMemory(device, memory, offset, size, flags, out);
    if (result != VK_SUCCESS || is_coherent())
        return result;
    block->real = *out;
    if (posix_memalign(out, 256, block->size))
        abort();
    block->cache = memset(*out, 0xA5, block->size);
    return VK_SUCCESS;
}

static VkResult copy(uint32_t count, const VkMappedMemoryRange *ranges, bool to_device) {
    for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
        const struct block *block = block_of(range->memory);
        if (block->cache)
            memcpy((to_device ? block->real : block->cache) + range->offset,
                   (to_device ? block->cache : block->real) + range->offset,
                   VB_MIN(range->size, block->size - range->offset));
    }
    return VK_SUCCESS;
}

static VkResult hook_FlushMappedMemoryRanges(VkDevice device, uint32_t count,
                                             const VkMappedMemoryRange *ranges) {
    (void)device;
    return copy(count, ranges, true);
}

static VkResult hook_InvalidateMappedMemoryRanges(VkDevice device, uint32_t count,
                                                  const VkMappedMemoryRange *ranges) {
    (void)device;
    return copy(count, ranges, false);
}

PFN_vkVoidFunction minimum_memory_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_MINIMUM_HOST"))
        return next;
    WRAP(GetPhysicalDeviceMemoryProperties)
    WRAP(GetPhysicalDeviceMemoryProperties2)
    WRAP(GetBufferMemoryRequirements)
    WRAP(GetImageMemoryRequirements)
    WRAP(AllocateMemory)
    WRAP(FreeMemory)
    WRAP(MapMemory)
    WRAP(FlushMappedMemoryRanges)
    WRAP(InvalidateMappedMemoryRanges)
    return next;
}
