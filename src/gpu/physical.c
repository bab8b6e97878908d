#include "gpu/physical.h"

#include "base/text.h"
#include "gpu/features.h"

#include <stdlib.h>
#include <string.h>

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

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

// Video and optical flow queues can copy too, but they are not the copy engine.
static bool only_transfers(const VkQueueFamilyProperties *family) {
    const VkQueueFlags incidental = VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    return (family->queueFlags & ~incidental) == VK_QUEUE_TRANSFER_BIT;
}

bool vb_physical_find_queue(const struct vb_physical *device, uint32_t main_family, enum vb_queue queue,
                            struct vb_queue_place *place) {
    bool computes = queue == VB_MAIN_QUEUE || queue == VB_SECOND_COMPUTE_QUEUE;
    *place = (struct vb_queue_place){main_family, queue == VB_SECOND_COMPUTE_QUEUE};
    if (computes && place->index < device->families[main_family].queueCount)
        return true;
    for (uint32_t i = 0; i < device->family_count; i++) {
        const VkQueueFamilyProperties *family = &device->families[i];
        bool suits = computes ? family->queueFlags & VK_QUEUE_COMPUTE_BIT : only_transfers(family);
        *place = (struct vb_queue_place){i, queue == VB_SECOND_TRANSFER_QUEUE};
        if (suits && i != main_family)
            return place->index < family->queueCount;
    }
    return false;
}

uint32_t vb_physical_default_heap(const struct vb_physical *device) {
    int type = vb_physical_memory_type(device, UINT32_MAX, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    return device->memory.memoryTypes[VB_MAX(type, 0)].heapIndex;
}

uint64_t vb_physical_usable_memory(const struct vb_physical *device, uint32_t heap) {
    uint64_t available = device->memory.memoryHeaps[heap].size;
    if (vb_has_extension(device->extensions, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
        VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {TYPE(MEMORY_BUDGET_PROPERTIES_EXT)};
        VkPhysicalDeviceMemoryProperties2 memory = {TYPE(MEMORY_PROPERTIES_2), &budget};
        vkGetPhysicalDeviceMemoryProperties2(device->handle, &memory);
        available = VB_MIN(available, budget.heapBudget[heap]);
    }
    bool is_local = device->memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
    if (device->caps.type == VB_DISCRETE && is_local)
        return available / 4 * 3;
    // Any other heap is shared with the system, and with the host's copies of the buffers.
    return VB_MIN(available / 2, device->caps.type == VB_SOFTWARE ? 768 * VB_MIB : 4 * VB_GIB);
}

uint64_t vb_physical_mappable_memory(const struct vb_physical *device, int type) {
    if (type < 0 || vb_physical_memory_type(device, 1U << type, VB_MAPPABLE_ON_DEVICE) < 0)
        return 0;
    return vb_physical_usable_memory(device, device->memory.memoryTypes[type].heapIndex);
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
    caps->max_descriptors[VB_STORAGE_BUFFERS] = limits->maxPerStageDescriptorStorageBuffers;
    caps->max_descriptors[VB_UNIFORM_BUFFERS] = limits->maxPerStageDescriptorUniformBuffers;
    caps->max_descriptors[VB_STORAGE_IMAGES] = limits->maxPerStageDescriptorStorageImages;
    caps->max_descriptors[VB_SAMPLED_IMAGES] = limits->maxPerStageDescriptorSampledImages;
    caps->max_descriptors[VB_SAMPLERS] = limits->maxPerStageDescriptorSamplers;
    caps->max_descriptors[VB_RESOURCES] = limits->maxPerStageResources;
    caps->float_modes[0] = WIDTHS(floats, shaderDenormPreserveFloat);
    caps->float_modes[1] = WIDTHS(floats, shaderDenormFlushToZeroFloat);
    caps->float_modes[2] = WIDTHS(floats, shaderSignedZeroInfNanPreserveFloat);
    caps->float_modes[3] = WIDTHS(floats, shaderRoundingModeRTEFloat);
    caps->float_modes[4] = WIDTHS(floats, shaderRoundingModeRTZFloat);
    memcpy(caps->max_workgroup, limits->maxComputeWorkGroupSize, sizeof caps->max_workgroup);
    caps->max_sets = limits->maxBoundDescriptorSets;
    caps->max_push_bytes = limits->maxPushConstantsSize;
    caps->max_uniform_range = limits->maxUniformBufferRange;
    caps->max_image_side = limits->maxImageDimension2D;
    caps->max_3d_side = limits->maxImageDimension3D;
    caps->max_cube_side = limits->maxImageDimensionCube;
    caps->max_image_layers = limits->maxImageArrayLayers;
    caps->max_buffer_texels = limits->maxTexelBufferElements;
}

static void chain_if(const struct vb_physical *device, const char *extension, void *head, void *structure) {
    if (vb_has_extension(device->extensions, extension))
        vb_chain(head, structure);
}

static void query_properties(struct vb_physical *device) {
    VkPhysicalDeviceProperties2 all = {TYPE(PROPERTIES_2)};
    VkPhysicalDeviceIDProperties id = {TYPE(ID_PROPERTIES)};
    VkPhysicalDeviceSubgroupProperties subgroup = {TYPE(SUBGROUP_PROPERTIES)};
    VkPhysicalDeviceMaintenance3Properties maintenance = {TYPE(MAINTENANCE_3_PROPERTIES)};
    VkPhysicalDeviceDriverProperties driver = {TYPE(DRIVER_PROPERTIES)};
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes = {TYPE(SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT)};
    VkPhysicalDeviceFloatControlsProperties floats = {TYPE(FLOAT_CONTROLS_PROPERTIES)};
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia = {TYPE(SHADER_SM_BUILTINS_PROPERTIES_NV)};
    VkPhysicalDeviceShaderCoreProperties2AMD amd = {TYPE(SHADER_CORE_PROPERTIES_2_AMD)};
    vb_chain(&all, &id);
    vb_chain(&all, &subgroup);
    vb_chain(&all, &maintenance);
    chain_if(device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, &all, &driver);
    chain_if(device, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, &all, &sizes);
    chain_if(device, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, &all, &floats);
    chain_if(device, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME, &all, &nvidia);
    chain_if(device, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME, &all, &amd);
#ifdef VK_ARM_shader_core_builtins
    VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM arm = {TYPE(SHADER_CORE_BUILTINS_PROPERTIES_ARM)};
    chain_if(device, VK_ARM_SHADER_CORE_BUILTINS_EXTENSION_NAME, &all, &arm);
#endif
#ifdef VK_ARM_shader_core_properties
    VkPhysicalDeviceShaderCorePropertiesARM arm_rates = {TYPE(SHADER_CORE_PROPERTIES_ARM)};
    chain_if(device, VK_ARM_SHADER_CORE_PROPERTIES_EXTENSION_NAME, &all, &arm_rates);
#endif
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
    caps->memory = vb_physical_usable_memory(device, vb_physical_default_heap(device));
    int mappable_type = vb_physical_memory_type(device, UINT32_MAX, VB_MAPPABLE_ON_DEVICE);
    caps->mappable_memory = vb_physical_mappable_memory(device, mappable_type);
    caps->subgroup_size = subgroup.subgroupSize;
    caps->min_subgroup_size = sizes.minSubgroupSize ? sizes.minSubgroupSize : subgroup.subgroupSize;
    caps->max_subgroup_size = sizes.maxSubgroupSize ? sizes.maxSubgroupSize : subgroup.subgroupSize;
    caps->max_subgroups = sizes.maxComputeWorkgroupSubgroups;
    caps->compute_units = nvidia.shaderSMCount ? nvidia.shaderSMCount : amd.activeComputeUnitCount;
#ifdef VK_ARM_shader_core_builtins
    if (arm.shaderCoreCount)
        caps->compute_units = arm.shaderCoreCount;
#endif
#ifdef VK_ARM_shader_core_properties
    device->fma_rate = arm_rates.fmaRate;
#endif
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

// Asks where the device is attached, which is how its sensors and its kernel driver are found.
static void query_location(struct vb_physical *device) {
    VkPhysicalDeviceProperties2 all = {TYPE(PROPERTIES_2)};
    VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {TYPE(PCI_BUS_INFO_PROPERTIES_EXT)};
    VkPhysicalDeviceDrmPropertiesEXT drm = {TYPE(DRM_PROPERTIES_EXT)};
    chain_if(device, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME, &all, &pci);
    chain_if(device, VK_EXT_PHYSICAL_DEVICE_DRM_EXTENSION_NAME, &all, &drm);
    vkGetPhysicalDeviceProperties2(device->handle, &all);
    if (vb_has_extension(device->extensions, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME))
        VB_FORMAT(device->pci_address, "%04x:%02x:%02x.%x", pci.pciDomain, pci.pciBus, pci.pciDevice,
                  pci.pciFunction);
    device->has_drm_node = drm.hasRender || drm.hasPrimary;
    device->drm_major = (uint32_t)(drm.hasRender ? drm.renderMajor : drm.primaryMajor);
    device->drm_minor = (uint32_t)(drm.hasRender ? drm.renderMinor : drm.primaryMinor);
}

bool vb_physical_query(struct vb_physical *device, VkPhysicalDevice handle, struct vb_error *error) {
    *device = (struct vb_physical){.handle = handle};
    vkGetPhysicalDeviceProperties(handle, &device->properties);
    vkGetPhysicalDeviceMemoryProperties(handle, &device->memory);
    // Ask for the count first, because SwiftShader fills a longer array with copies of its one family.
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &device->family_count, NULL);
    device->family_count = VB_MIN(device->family_count, (uint32_t)VB_COUNT(device->families));
    vkGetPhysicalDeviceQueueFamilyProperties(handle, &device->family_count, device->families);
    // These are in the order of VkPhysicalDeviceType.
    static const enum vb_device_type types[] = {VB_OTHER, VB_INTEGRATED, VB_DISCRETE, VB_VIRTUAL,
                                                VB_SOFTWARE};
    size_t type = device->properties.deviceType;
    device->caps.type = type < VB_COUNT(types) ? types[type] : VB_OTHER;
    device->caps.vendor = device->properties.vendorID;
    // The loader answers this query with the active layers, whatever enabled them.
    device->layer_count = VB_COUNT(device->layers);
    if (!VB_LIST(error, vkEnumerateDeviceLayerProperties, handle, &device->layer_count, device->layers))
        return false;
    if (device->properties.apiVersion < VK_API_VERSION_1_1) {
        device->unusable = "it has only Vulkan 1.0";
        return true;
    }
    int family = vb_physical_queue_family(device);
    if (family < 0)
        device->unusable = "it has no compute queue";
    for (enum vb_queue queue = 0; family >= 0 && queue < VB_QUEUE_COUNT; queue++)
        device->caps.has_queue[queue] =
            vb_physical_find_queue(device, (uint32_t)family, queue, &(struct vb_queue_place){0});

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
    query_location(device);
    return vb_matrices_query(handle, &device->caps, error);
}
