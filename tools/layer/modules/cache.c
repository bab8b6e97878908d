// cache.h describes the settings.
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static PFN_vkGetPhysicalDeviceProperties next_GetPhysicalDeviceProperties;
static PFN_vkGetPhysicalDeviceProperties2 next_GetPhysicalDeviceProperties2;
static PFN_vkCreatePipelineCache next_CreatePipelineCache;

struct contents {
    uint32_t process, words[16383];
};

static void fill(struct contents *contents, uint32_t process) {
    uint32_t word = process ^ (uint32_t)setting("VKBENCH_CACHE_DRIVER");
    contents->process = process;
    for (size_t i = 0; i < VB_COUNT(contents->words); i++)
        contents->words[i] = word = word * 1664525 + 1013904223;
}

// Returns the log's length.
static double add_to_log(const char *letters) {
    FILE *file = fopen(getenv("VKBENCH_CACHE_LOG"), "ab");
    if (!file || fputs(letters, file) == EOF || fseek(file, 0, SEEK_END))
        abort();
    long length = ftell(file);
    fclose(file);
    return (double)length;
}

static void hook_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    next_GetPhysicalDeviceProperties(physical, out);
    out->pipelineCacheUUID[0] ^= (uint8_t)setting("VKBENCH_CACHE_DRIVER");
}

static void hook_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    next_GetPhysicalDeviceProperties2(physical, out);
    out->properties.pipelineCacheUUID[0] ^= (uint8_t)setting("VKBENCH_CACHE_DRIVER");
}

static bool is_intact(const void *data, size_t size) {
    static struct contents wanted;
    if (size != sizeof wanted)
        return false;
    memcpy(&wanted.process, data, sizeof wanted.process);
    fill(&wanted, wanted.process);
    return !memcmp(data, &wanted, size);
}

static VkResult hook_CreatePipelineCache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                         const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    VkPipelineCacheCreateInfo empty = {info->sType, info->pNext, info->flags};
    if (info->initialDataSize)
        add_to_log(is_intact(info->pInitialData, info->initialDataSize) ? "I" : "D");
    else
        add_to_log("E");
    return next_CreatePipelineCache(device, &empty, allocator, cache);
}

static VkResult get_data(VkDevice device, VkPipelineCache cache, size_t *size, void *data) {
    (void)device;
    (void)cache;
    if (data && *size < sizeof(struct contents))
        abort();
    *size = sizeof(struct contents);
    if (!data)
        return VK_SUCCESS;
    fill(data, (uint32_t)getpid());
    for (const char *letter = "S"; add_to_log(letter) < setting("VKBENCH_CACHE_MEET"); letter = "")
        sleep_ms(1);
    return VK_SUCCESS;
}

PFN_vkVoidFunction cache_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_CACHE_LOG"))
        return next;
    WRAP(GetPhysicalDeviceProperties)
    WRAP(GetPhysicalDeviceProperties2)
    WRAP(CreatePipelineCache)
    return strcmp(name, "vkGetPipelineCacheData")
               ? next
               : (PFN_vkVoidFunction)(PFN_vkGetPipelineCacheData){get_data};
}
