// minimum.h describes the setting.
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

static PFN_vkGetPhysicalDeviceProperties next_GetPhysicalDeviceProperties;
static PFN_vkGetPhysicalDeviceProperties2 next_GetPhysicalDeviceProperties2;
static PFN_vkGetPhysicalDeviceFeatures next_GetPhysicalDeviceFeatures;
static PFN_vkGetPhysicalDeviceFeatures2 next_GetPhysicalDeviceFeatures2;
static PFN_vkEnumerateDeviceExtensionProperties next_EnumerateDeviceExtensionProperties;

// These values are from the specification's table of required limits.
static void lower_limits(VkPhysicalDeviceProperties *properties) {
    VkPhysicalDeviceLimits *limits = &properties->limits;
    properties->apiVersion = VK_API_VERSION_1_1;
    limits->maxImageDimension2D = 4096;
    limits->maxUniformBufferRange = 16384;
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPushConstantsSize = 128;
    limits->maxMemoryAllocationCount = 4096;
    limits->maxBoundDescriptorSets = 4;
    limits->maxPerStageDescriptorSamplers = limits->maxPerStageDescriptorSampledImages = 16;
    limits->maxPerStageDescriptorUniformBuffers = 12;
    limits->maxPerStageDescriptorStorageBuffers = limits->maxPerStageDescriptorStorageImages = 4;
    limits->maxPerStageResources = 128;
    limits->maxDescriptorSetStorageBuffers = 24;
    limits->maxComputeSharedMemorySize = 16384;
    limits->maxComputeWorkGroupInvocations = 128;
    for (size_t i = 0; i < 3; i++) {
        limits->maxComputeWorkGroupCount[i] = 65535;
        limits->maxComputeWorkGroupSize[i] = i < 2 ? 128 : 64;
    }
    limits->minUniformBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = 256;
    limits->nonCoherentAtomSize = 256;
}

static void hook_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    next_GetPhysicalDeviceProperties(physical, out);
    lower_limits(out);
}

static void hook_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    next_GetPhysicalDeviceProperties2(physical, out);
    lower_limits(&out->properties);
    VkPhysicalDeviceSubgroupProperties *subgroup =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    VkPhysicalDeviceMaintenance3Properties *maintenance =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES);
    if (subgroup)
        subgroup->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
    if (maintenance)
        maintenance->maxMemoryAllocationSize = VB_GIB;
}

static void hook_GetPhysicalDeviceFeatures(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
    (void)physical;
    *out = (VkPhysicalDeviceFeatures){.robustBufferAccess = VK_TRUE};
}

// The rest of the chain stays as it came, which is zero.
static void hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    hook_GetPhysicalDeviceFeatures(physical, &out->features);
}

static VkResult hook_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                        uint32_t *count, VkExtensionProperties *out) {
    (void)physical, (void)layer;
    if (out && !*count)
        return VK_INCOMPLETE;
    if (out)
        *out = (VkExtensionProperties){VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, 1};
    *count = 1;
    return VK_SUCCESS;
}

PFN_vkVoidFunction minimum_limits_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_MINIMUM_LIMITS"))
        return next;
    WRAP(GetPhysicalDeviceProperties)
    WRAP(GetPhysicalDeviceProperties2)
    WRAP(GetPhysicalDeviceFeatures)
    WRAP(GetPhysicalDeviceFeatures2)
    WRAP(EnumerateDeviceExtensionProperties)
    return next;
}
