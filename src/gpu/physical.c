#include "gpu/physical.h"

#include "base/text.h"
#include "gpu/features.h"
#include "gpu/matrices.h"

#include <stdlib.h>
#include <string.h>

int vb_physical_memory_type(const struct vb_physical *device, uint32_t allowed,
                            VkMemoryPropertyFlags needed) {
    const VkMemoryPropertyFlags special = VK_MEMORY_PROPERTY_PROTECTED_BIT |
                                          VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT |
                                          VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD;
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = device->memory.memoryTypes[i].propertyFlags;
        if ((allowed >> i & 1) && (flags & needed) == needed && !(flags & special))
            return (int)i;
    }
    return -1;
}

int vb_physical_queue_family(const struct vb_physical *device) {
    int best = -1, best_score = -1;
    for (uint32_t i = 0; i < device->family_count; i++) {
        const VkQueueFamilyProperties *family = &device->families[i];
        int score = 2 * (family->timestampValidBits != 0) + !(family->queueFlags & VK_QUEUE_GRAPHICS_BIT);
        if ((family->queueFlags & VK_QUEUE_COMPUTE_BIT) && score > best_score) {
            best = (int)i;
            best_score = score;
        }
    }
    return best;
}

static enum vb_device_type device_type(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return VB_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return VB_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
        return VB_VIRTUAL;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return VB_SOFTWARE;
    default:
        return VB_OTHER;
    }
}

static uint64_t usable_memory(const struct vb_physical *device) {
    int type = vb_physical_memory_type(device, UINT32_MAX, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    uint32_t heap = device->memory.memoryTypes[VB_MAX(type, 0)].heapIndex;
    uint64_t available = device->memory.memoryHeaps[heap].size;
    if (vb_has_extension(device->extensions, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
        VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
        VkPhysicalDeviceMemoryProperties2 memory = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budget};
        vkGetPhysicalDeviceMemoryProperties2(device->handle, &memory);
        available = VB_MIN(available, budget.heapBudget[heap]);
    }
    if (device->caps.type == VB_DISCRETE)
        return available / 4 * 3;
    // Other devices share their memory with the system, and with the host's copies of the buffers.
    return VB_MIN(available / 2, device->caps.type == VB_SOFTWARE ? 768 * VB_MIB : 4 * VB_GIB);
}

static void describe_driver(struct vb_physical *device, const VkPhysicalDeviceDriverProperties *driver,
                            const uint8_t *uuid) {
    uint32_t version = device->properties.driverVersion;
    device->driver_id = (uint32_t)driver->driverID;
    if (driver->driverInfo[0])
        VB_FORMAT(device->driver, "%s %s", driver->driverName, driver->driverInfo);
    else
        VB_FORMAT(device->driver, "%s %u.%u.%u", driver->driverName[0] ? driver->driverName : "driver",
                  version >> 22, VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version));
    char *end = device->uuid;
    for (size_t i = 0; i < VK_UUID_SIZE; i++) {
        if (i == 4 || i == 6 || i == 8 || i == 10)
            *end++ = '-';
        vb_format(end, 3, "%02x", uuid[i]);
        end += 2;
    }

    // Before Mesa 25, lavapipe's driverVersion is a constant, so the version is read from driverInfo.
    const char *mesa = strstr(driver->driverInfo, "Mesa ");
    if (driver->driverID != VK_DRIVER_ID_MESA_LLVMPIPE || !mesa)
        return;
    if (strtol(mesa + 5, NULL, 10) < 25)
        device->caps.max_loop_iterations = 65535; // after so many it silently ends a shader's loops
    else
        device->caps.scalar_loads = device->caps.separates_chains = device->caps.type == VB_SOFTWARE;
}

#define WIDTHS(controls, mode)                                                                               \
    ((controls)->mode##16 * 16 | (controls)->mode##32 * 32 | (controls)->mode##64 * 64)

// Copies the limits on descriptors, push constants, images, workgroup dimensions and float controls.
static void copy_interface_limits(struct vb_caps *caps, const VkPhysicalDeviceLimits *limits,
                                  const VkPhysicalDeviceFloatControlsProperties *floats) {
    const uint32_t descriptors[VB_DESCRIPTOR_LIMIT_COUNT] = {
        [VB_STORAGE_BUFFERS] = limits->maxPerStageDescriptorStorageBuffers,
        [VB_UNIFORM_BUFFERS] = limits->maxPerStageDescriptorUniformBuffers,
        [VB_STORAGE_IMAGES] = limits->maxPerStageDescriptorStorageImages,
        [VB_SAMPLED_IMAGES] = limits->maxPerStageDescriptorSampledImages,
        [VB_SAMPLERS] = limits->maxPerStageDescriptorSamplers,
        [VB_RESOURCES] = limits->maxPerStageResources,
    };
    const uint32_t modes[VB_FLOAT_MODES] = {
        WIDTHS(floats, shaderDenormPreserveFloat), WIDTHS(floats, shaderDenormFlushToZeroFloat),
        WIDTHS(floats, shaderSignedZeroInfNanPreserveFloat), WIDTHS(floats, shaderRoundingModeRTEFloat),
        WIDTHS(floats, shaderRoundingModeRTZFloat)};
    memcpy(caps->max_descriptors, descriptors, sizeof descriptors);
    memcpy(caps->float_modes, modes, sizeof modes);
    memcpy(caps->max_workgroup, limits->maxComputeWorkGroupSize, sizeof caps->max_workgroup);
    caps->max_sets = limits->maxBoundDescriptorSets;
    caps->max_push_bytes = limits->maxPushConstantsSize;
    caps->max_uniform_range = limits->maxUniformBufferRange;
    caps->max_image_side = limits->maxImageDimension2D;
}

static uint32_t count_compute_units(const struct vb_physical *device) {
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    VkPhysicalDeviceShaderCoreProperties2AMD amd = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    uint32_t *count = NULL;
    if (vb_has_extension(device->extensions, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
        all.pNext = &nvidia;
        count = &nvidia.shaderSMCount;
    } else if (vb_has_extension(device->extensions, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) {
        all.pNext = &amd;
        count = &amd.activeComputeUnitCount;
    }
#ifdef VK_ARM_shader_core_builtins
    VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM arm = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_PROPERTIES_ARM};
    if (vb_has_extension(device->extensions, VK_ARM_SHADER_CORE_BUILTINS_EXTENSION_NAME)) {
        all.pNext = &arm;
        count = &arm.shaderCoreCount;
    }
#endif
    if (!count)
        return 0;
    vkGetPhysicalDeviceProperties2(device->handle, &all);
    return *count;
}

static void query_properties(struct vb_physical *device) {
    VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceSubgroupProperties subgroup = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &id};
    VkPhysicalDeviceMaintenance3Properties maintenance = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES, .pNext = &subgroup};
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &maintenance};
    if (vb_has_extension(device->extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        vb_chain(&all, &driver);
    if (vb_has_extension(device->extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
        vb_chain(&all, &sizes);
    VkPhysicalDeviceFloatControlsProperties floats = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    if (vb_has_extension(device->extensions, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME))
        vb_chain(&all, &floats);
    vkGetPhysicalDeviceProperties2(device->handle, &all);
    describe_driver(device, &driver, id.deviceUUID);

    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    struct vb_caps *caps = &device->caps;
    caps->max_invocations =
        VB_MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]);
    caps->max_shared_bytes = limits->maxComputeSharedMemorySize;
    memcpy(caps->max_groups, limits->maxComputeWorkGroupCount, sizeof caps->max_groups);
    caps->max_storage_range = limits->maxStorageBufferRange;
    caps->max_allocation = maintenance.maxMemoryAllocationSize;
    caps->memory = usable_memory(device);
    caps->subgroup_size = subgroup.subgroupSize;
    caps->min_subgroup_size = sizes.minSubgroupSize ? sizes.minSubgroupSize : subgroup.subgroupSize;
    caps->max_subgroup_size = sizes.maxSubgroupSize ? sizes.maxSubgroupSize : subgroup.subgroupSize;
    caps->max_subgroups = sizes.maxComputeWorkgroupSubgroups;
    caps->compute_units = count_compute_units(device);
    copy_interface_limits(caps, limits, &floats);

    vb_features_query(device->handle, device->properties.apiVersion, device->extensions, caps->has);
#ifndef VK_KHR_cooperative_matrix
    caps->matrices_unknown = vb_has_extension(device->extensions, "VK_KHR_cooperative_matrix");
#endif
    VkSubgroupFeatureFlags operations =
        subgroup.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT ? subgroup.supportedOperations : 0;
    caps->has[VB_SUBGROUP_BALLOT] = operations & VK_SUBGROUP_FEATURE_BALLOT_BIT;
    caps->has[VB_SUBGROUP_SHUFFLE] = operations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    caps->has[VB_SUBGROUP_ARITHMETIC] = operations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    caps->has[VB_SUBGROUP_VOTE] = operations & VK_SUBGROUP_FEATURE_VOTE_BIT;
    caps->has[VB_SUBGROUP_RELATIVE] = operations & VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
    caps->has[VB_SUBGROUP_CLUSTERED] = operations & VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
    caps->has[VB_SUBGROUP_QUAD] = operations & VK_SUBGROUP_FEATURE_QUAD_BIT;
    if (!(sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        caps->has[VB_SUBGROUP_SIZE_CONTROL] = false;
}

bool vb_physical_query(struct vb_physical *device, VkPhysicalDevice handle, uint32_t index,
                       struct vb_error *error) {
    *device = (struct vb_physical){.handle = handle, .index = index};
    vkGetPhysicalDeviceProperties(handle, &device->properties);
    vkGetPhysicalDeviceMemoryProperties(handle, &device->memory);
    // Ask for the count first, because SwiftShader fills a longer array with copies of its one family.
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &device->family_count, NULL);
    device->family_count = VB_MIN(device->family_count, (uint32_t)VB_COUNT(device->families));
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &device->family_count, device->families);
    device->caps.type = device_type(device->properties.deviceType);
    device->caps.vendor = device->properties.vendorID;
    // The loader answers this query with the active layers, whatever enabled them.
    device->layer_count = VB_COUNT(device->layers);
    if (!VB_LIST(error, vkEnumerateDeviceLayerProperties, handle, &device->layer_count, device->layers))
        return false;
    if (device->properties.apiVersion < VK_API_VERSION_1_1) {
        device->unusable = "it has only Vulkan 1.0";
        return true;
    }
    if (vb_physical_queue_family(device) < 0)
        device->unusable = "it has no compute queue";

    uint32_t count = 0;
    if (!VB_VK(error, vkEnumerateDeviceExtensionProperties, handle, NULL, &count, NULL))
        return false;
    device->extensions.list = calloc((size_t)count + 1, sizeof *device->extensions.list);
    if (!device->extensions.list)
        return vb_fail_memory(error);
    if (!VB_VK(error, vkEnumerateDeviceExtensionProperties, handle, NULL, &count, device->extensions.list))
        return false;
    device->extensions.count = count;
    query_properties(device);
    return vb_matrices_query(handle, &device->caps, error);
}

void vb_physical_free(struct vb_physical *device) {
    free(device->extensions.list);
    device->extensions = (struct vb_extensions){0};
}
