#include "gpu/features.h"

#include <string.h>

#define AT(member) offsetof(struct vb_features, member)

static const struct {
    size_t offset;
    VkStructureType type;
    const char *extension; // NULL if it is in Vulkan 1.1
} links[] = {
    {AT(storage16), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, NULL},
    {AT(subgroup_types), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
     "VK_KHR_shader_subgroup_extended_types"},
    {AT(subgroup_size), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT,
     "VK_EXT_subgroup_size_control"},
    {AT(atomic64), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
     "VK_KHR_shader_atomic_int64"},
    {AT(atomic_float), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT,
     "VK_EXT_shader_atomic_float"},
    {AT(atomic_float2), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
     "VK_EXT_shader_atomic_float2"},
    {AT(float16), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES,
     "VK_KHR_shader_float16_int8"},
    {AT(integer_dot), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES_KHR,
     "VK_KHR_shader_integer_dot_product"},
    {AT(clock), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR, "VK_KHR_shader_clock"},
    {AT(timeline), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
     "VK_KHR_timeline_semaphore"},
    {AT(executables), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
     "VK_KHR_pipeline_executable_properties"},
    {AT(storage8), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, "VK_KHR_8bit_storage"},
    {AT(memory_model), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES,
     "VK_KHR_vulkan_memory_model"},
    {AT(maintenance4), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES, "VK_KHR_maintenance4"},
#ifdef VK_KHR_cooperative_matrix
    {AT(matrix), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR,
     "VK_KHR_cooperative_matrix"},
#endif
#ifdef VK_NV_cooperative_matrix2
    {AT(matrix2), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_FEATURES_NV,
     "VK_NV_cooperative_matrix2"},
#endif
#ifdef VK_KHR_shader_bfloat16
    {AT(bfloat16), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR, "VK_KHR_shader_bfloat16"},
#endif
#ifdef VK_EXT_shader_float8
    {AT(float8), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT8_FEATURES_EXT, "VK_EXT_shader_float8"},
#endif
};

// Extensions with no features of their own. A device that lists the portability subset must have it enabled.
static const char *const plain_extensions[] = {"VK_EXT_pipeline_creation_feedback",
                                               "VK_EXT_calibrated_timestamps", "VK_KHR_portability_subset"};

static const struct {
    enum vb_feature feature;
    size_t offset;
} flags[] = {
    {VB_STORAGE_16, AT(storage16.storageBuffer16BitAccess)},
    {VB_FLOAT_64, AT(core.features.shaderFloat64)},
    {VB_INT_64, AT(core.features.shaderInt64)},
    {VB_SUBGROUP_EXTENDED_TYPES, AT(subgroup_types.shaderSubgroupExtendedTypes)},
    {VB_SUBGROUP_SIZE_CONTROL, AT(subgroup_size.subgroupSizeControl)},
    {VB_FULL_SUBGROUPS, AT(subgroup_size.computeFullSubgroups)},
    {VB_BUFFER_ATOMIC_U64, AT(atomic64.shaderBufferInt64Atomics)},
    {VB_BUFFER_ATOMIC_F32, AT(atomic_float.shaderBufferFloat32Atomics)},
    {VB_BUFFER_ATOMIC_F32_ADD, AT(atomic_float.shaderBufferFloat32AtomicAdd)},
    {VB_BUFFER_ATOMIC_F32_MIN, AT(atomic_float2.shaderBufferFloat32AtomicMinMax)},
    {VB_BUFFER_ATOMIC_F64_ADD, AT(atomic_float.shaderBufferFloat64AtomicAdd)},
    {VB_SHARED_ATOMIC_U64, AT(atomic64.shaderSharedInt64Atomics)},
    {VB_SHARED_ATOMIC_F32, AT(atomic_float.shaderSharedFloat32Atomics)},
    {VB_SHARED_ATOMIC_F32_ADD, AT(atomic_float.shaderSharedFloat32AtomicAdd)},
    {VB_SHARED_ATOMIC_F32_MIN, AT(atomic_float2.shaderSharedFloat32AtomicMinMax)},
    {VB_FLOAT_16, AT(float16.shaderFloat16)},
    {VB_INTEGER_DOT, AT(integer_dot.shaderIntegerDotProduct)},
    {VB_SUBGROUP_CLOCK, AT(clock.shaderSubgroupClock)},
    {VB_DEVICE_CLOCK, AT(clock.shaderDeviceClock)},
    {VB_TIMELINE_SEMAPHORE, AT(timeline.timelineSemaphore)},
    {VB_EXECUTABLE_INFO, AT(executables.pipelineExecutableInfo)},
    {VB_STORAGE_8, AT(storage8.storageBuffer8BitAccess)},
    {VB_INT_8, AT(float16.shaderInt8)},
    {VB_MEMORY_MODEL, AT(memory_model.vulkanMemoryModel)},
    {VB_MEMORY_MODEL_DEVICE_SCOPE, AT(memory_model.vulkanMemoryModelDeviceScope)},
    {VB_SPIRV_1_6, AT(maintenance4.maintenance4)}, // in which glslang gives the workgroup size by id
#ifdef VK_KHR_cooperative_matrix
    {VB_COOPERATIVE_MATRIX, AT(matrix.cooperativeMatrix)},
#endif
#ifdef VK_NV_cooperative_matrix2
    {VB_MATRIX_WORKGROUP_SCOPE, AT(matrix2.cooperativeMatrixWorkgroupScope)},
    {VB_MATRIX_FLEXIBLE, AT(matrix2.cooperativeMatrixFlexibleDimensions)},
    {VB_MATRIX_TENSORS, AT(matrix2.cooperativeMatrixTensorAddressing)},
#endif
#ifdef VK_KHR_shader_bfloat16
    {VB_BFLOAT_16, AT(bfloat16.shaderBFloat16Type)},
    {VB_BFLOAT_16_MATRIX, AT(bfloat16.shaderBFloat16CooperativeMatrix)},
#endif
#ifdef VK_EXT_shader_float8
    {VB_FLOAT_8, AT(float8.shaderFloat8)},
    {VB_FLOAT_8_MATRIX, AT(float8.shaderFloat8CooperativeMatrix)},
#endif
};

void vb_chain(void *head, void *link) {
    // By memcpy, because reaching a structure through VkBaseOutStructure breaks C's aliasing rules.
    const size_t next = offsetof(VkBaseOutStructure, pNext);
    memcpy((char *)link + next, (char *)head + next, sizeof link);
    memcpy((char *)head + next, &link, sizeof link);
}

static void build_chain(struct vb_features *features, const struct vb_physical *device) {
    *features = (struct vb_features){.core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    for (size_t i = 0; i < VB_COUNT(links); i++) {
        if (links[i].extension && !vb_physical_has(device, links[i].extension))
            continue;
        if (links[i].extension)
            features->extensions[features->extension_count++] = links[i].extension;
        char *link = (char *)features + links[i].offset;
        memcpy(link, &links[i].type, sizeof links[i].type);
        vb_chain(&features->core, link);
    }
}

static VkBool32 *flag(struct vb_features *features, size_t index) {
    return (VkBool32 *)((char *)features + flags[index].offset);
}

void vb_features_query(struct vb_physical *device) {
    struct vb_features features;
    build_chain(&features, device);
    vkGetPhysicalDeviceFeatures2(device->handle, &features.core);
    for (size_t i = 0; i < VB_COUNT(flags); i++)
        device->caps.has[flags[i].feature] = *flag(&features, i);
    // Enabled without its device scope, the memory model would forbid the atomic kernels.
    device->caps.has[VB_MEMORY_MODEL] &= device->caps.has[VB_MEMORY_MODEL_DEVICE_SCOPE];
    device->caps.has[VB_SPIRV_1_6] &= device->properties.apiVersion >= VK_API_VERSION_1_3;
    device->caps.has[VB_CALIBRATED_TIMESTAMPS] = vb_physical_has(device, "VK_EXT_calibrated_timestamps");
}

void vb_features_request(struct vb_features *features, const struct vb_physical *device) {
    build_chain(features, device);
    for (size_t i = 0; i < VB_COUNT(flags); i++)
        *flag(features, i) = device->caps.has[flags[i].feature];
    for (size_t i = 0; i < VB_COUNT(plain_extensions); i++)
        if (vb_physical_has(device, plain_extensions[i]))
            features->extensions[features->extension_count++] = plain_extensions[i];
}
