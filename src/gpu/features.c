#include "gpu/features.h"

#include <string.h>

#define AT(member) offsetof(struct vb_features, member)

static const struct {
    uint32_t offset;
    VkStructureType type;
    const char *extension; // NULL if it is in Vulkan 1.1
    enum vb_feature
        gate; // if it is one that only shader jobs need, the link is left out unless that is wanted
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
    {AT(address), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
     "VK_KHR_buffer_device_address", VB_DEVICE_ADDRESS},
    {AT(pointers), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES, NULL, VB_BUFFER_POINTERS},
    {AT(shared_layout), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
     "VK_KHR_workgroup_memory_explicit_layout", VB_SHARED_LAYOUT},
    {AT(control_flow), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR,
     "VK_KHR_shader_subgroup_uniform_control_flow", VB_UNIFORM_CONTROL_FLOW},
    {AT(scalar_layout), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES,
     "VK_EXT_scalar_block_layout", VB_SCALAR_LAYOUT},
    {AT(uniform_layout), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES,
     "VK_KHR_uniform_buffer_standard_layout", VB_UNIFORM_LAYOUT},
    {AT(zeroed), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES_KHR,
     "VK_KHR_zero_initialize_workgroup_memory", VB_ZEROED_SHARED},
#ifdef VK_KHR_shader_subgroup_rotate
    {AT(rotate), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR,
     "VK_KHR_shader_subgroup_rotate", VB_SUBGROUP_ROTATE},
#endif
#ifdef VK_KHR_shader_expect_assume
    {AT(expect), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_EXPECT_ASSUME_FEATURES_KHR,
     "VK_KHR_shader_expect_assume", VB_EXPECT_ASSUME},
#endif
#ifdef VK_KHR_shader_float_controls2
    {AT(float_controls2), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR,
     "VK_KHR_shader_float_controls2", VB_FLOAT_CONTROLS_2},
#endif
#ifdef VK_KHR_shader_maximal_reconvergence
    {AT(reconvergence), VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR,
     "VK_KHR_shader_maximal_reconvergence", VB_RECONVERGENCE},
#endif
};

// Extensions with no features of their own. A device that lists the portability subset must have it enabled.
static const char *const plain_extensions[] = {"VK_EXT_pipeline_creation_feedback",
                                               "VK_EXT_calibrated_timestamps", "VK_KHR_portability_subset"};

// Features that are just an extension.
static const struct {
    enum vb_feature feature;
    const char *name;
} bare[] = {
    {VB_SPIRV_1_4, "VK_KHR_spirv_1_4"},
    {VB_FLOAT_CONTROLS, "VK_KHR_shader_float_controls"},
    {VB_NON_SEMANTIC, "VK_KHR_shader_non_semantic_info"},
    {VB_OLD_BALLOT, "VK_EXT_shader_subgroup_ballot"},
    {VB_OLD_VOTE, "VK_EXT_shader_subgroup_vote"},
    {VB_SUBGROUP_PARTITIONED, "VK_NV_shader_subgroup_partitioned"},
    {VB_NON_UNIFORM, "VK_EXT_descriptor_indexing"},
    {VB_DECORATE_STRING, "VK_GOOGLE_decorate_string"},
    {VB_HLSL_FUNCTIONALITY, "VK_GOOGLE_hlsl_functionality1"},
    {VB_USER_TYPE, "VK_GOOGLE_user_type"},
};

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
    {VB_DEVICE_ADDRESS, AT(address.bufferDeviceAddress)},
    {VB_INT_16, AT(core.features.shaderInt16)},
    {VB_UNIFORM_16, AT(storage16.uniformAndStorageBuffer16BitAccess)},
    {VB_PUSH_16, AT(storage16.storagePushConstant16)},
    {VB_UNIFORM_8, AT(storage8.uniformAndStorageBuffer8BitAccess)},
    {VB_PUSH_8, AT(storage8.storagePushConstant8)},
    {VB_READ_WITHOUT_FORMAT, AT(core.features.shaderStorageImageReadWithoutFormat)},
    {VB_WRITE_WITHOUT_FORMAT, AT(core.features.shaderStorageImageWriteWithoutFormat)},
    {VB_EXTENDED_FORMATS, AT(core.features.shaderStorageImageExtendedFormats)},
    {VB_GATHER_EXTENDED, AT(core.features.shaderImageGatherExtended)},
    {VB_BUFFER_POINTERS, AT(pointers.variablePointersStorageBuffer)},
    {VB_VARIABLE_POINTERS, AT(pointers.variablePointers)},
    {VB_SHARED_LAYOUT, AT(shared_layout.workgroupMemoryExplicitLayout)},
    {VB_SHARED_LAYOUT_8, AT(shared_layout.workgroupMemoryExplicitLayout8BitAccess)},
    {VB_SHARED_LAYOUT_16, AT(shared_layout.workgroupMemoryExplicitLayout16BitAccess)},
    {VB_UNIFORM_CONTROL_FLOW, AT(control_flow.shaderSubgroupUniformControlFlow)},
    {VB_BUFFER_ATOMIC_F16_ADD, AT(atomic_float2.shaderBufferFloat16AtomicAdd)},
    {VB_BUFFER_ATOMIC_F16_MIN, AT(atomic_float2.shaderBufferFloat16AtomicMinMax)},
    {VB_BUFFER_ATOMIC_F64_MIN, AT(atomic_float2.shaderBufferFloat64AtomicMinMax)},
    {VB_SCALAR_LAYOUT, AT(scalar_layout.scalarBlockLayout)},
    {VB_UNIFORM_LAYOUT, AT(uniform_layout.uniformBufferStandardLayout)},
    {VB_ZEROED_SHARED, AT(zeroed.shaderZeroInitializeWorkgroupMemory)},
    {VB_BUFFER_ATOMIC_F16, AT(atomic_float2.shaderBufferFloat16Atomics)},
    {VB_BUFFER_ATOMIC_F64, AT(atomic_float.shaderBufferFloat64Atomics)},
    {VB_SHARED_ATOMIC_F16_ADD, AT(atomic_float2.shaderSharedFloat16AtomicAdd)},
    {VB_SHARED_ATOMIC_F64, AT(atomic_float.shaderSharedFloat64Atomics)},
    {VB_SHARED_ATOMIC_F64_ADD, AT(atomic_float.shaderSharedFloat64AtomicAdd)},
    {VB_IMAGE_ATOMIC_F32, AT(atomic_float.shaderImageFloat32Atomics)},
    {VB_IMAGE_ATOMIC_F32_ADD, AT(atomic_float.shaderImageFloat32AtomicAdd)},
    {VB_SHARED_ATOMIC_F16, AT(atomic_float2.shaderSharedFloat16Atomics)},
    {VB_SHARED_ATOMIC_F16_MIN, AT(atomic_float2.shaderSharedFloat16AtomicMinMax)},
    {VB_SHARED_ATOMIC_F64_MIN, AT(atomic_float2.shaderSharedFloat64AtomicMinMax)},
    {VB_IMAGE_ATOMIC_F32_MIN, AT(atomic_float2.shaderImageFloat32AtomicMinMax)},
#ifdef VK_NV_cooperative_matrix2
    {VB_MATRIX_REDUCTIONS, AT(matrix2.cooperativeMatrixReductions)},
    {VB_MATRIX_CONVERSIONS, AT(matrix2.cooperativeMatrixConversions)},
    {VB_MATRIX_PER_ELEMENT, AT(matrix2.cooperativeMatrixPerElementOperations)},
    {VB_MATRIX_BLOCK_LOADS, AT(matrix2.cooperativeMatrixBlockLoads)},
#endif
#ifdef VK_KHR_shader_bfloat16
    {VB_BFLOAT_16_DOT, AT(bfloat16.shaderBFloat16DotProduct)},
#endif
#ifdef VK_KHR_shader_subgroup_rotate
    {VB_SUBGROUP_ROTATE, AT(rotate.shaderSubgroupRotate)},
#endif
#ifdef VK_KHR_shader_expect_assume
    {VB_EXPECT_ASSUME, AT(expect.shaderExpectAssume)},
#endif
#ifdef VK_KHR_shader_float_controls2
    {VB_FLOAT_CONTROLS_2, AT(float_controls2.shaderFloatControls2)},
#endif
#ifdef VK_KHR_shader_maximal_reconvergence
    {VB_RECONVERGENCE, AT(reconvergence.shaderMaximalReconvergence)},
#endif
};

void vb_chain(void *head, void *link) {
    // By memcpy, because reaching a structure through VkBaseOutStructure breaks C's aliasing rules.
    const size_t next = offsetof(VkBaseOutStructure, pNext);
    memcpy((char *)link + next, (char *)head + next, sizeof link);
    memcpy((char *)head + next, &link, sizeof link);
}

// NULL wants all.
static bool is_wanted(const bool *wanted, enum vb_feature feature) {
    return feature < VB_FIRST_SHADER_JOB_FEATURE || !wanted || wanted[feature];
}

static void build_chain(struct vb_features *features, const struct vb_physical *device, const bool *wanted) {
    *features = (struct vb_features){.core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    for (size_t i = 0; i < VB_COUNT(links); i++) {
        if (!is_wanted(wanted, links[i].gate) ||
            (links[i].extension && !vb_physical_has(device, links[i].extension)))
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
    build_chain(&features, device, NULL);
    vkGetPhysicalDeviceFeatures2(device->handle, &features.core);
    for (size_t i = 0; i < VB_COUNT(flags); i++)
        device->caps.has[flags[i].feature] = *flag(&features, i);
    for (size_t i = 0; i < VB_COUNT(bare); i++)
        device->caps.has[bare[i].feature] = vb_physical_has(device, bare[i].name);
    device->caps.has[VB_SPIRV_1_5] = device->properties.apiVersion >= VK_API_VERSION_1_2;
    device->caps.has[VB_SPIRV_1_4] |= device->caps.has[VB_SPIRV_1_5];
    // Enabled without its device scope, the memory model would forbid the atomic kernels.
    device->caps.has[VB_MEMORY_MODEL] &= device->caps.has[VB_MEMORY_MODEL_DEVICE_SCOPE];
    device->caps.has[VB_SPIRV_1_6] &= device->properties.apiVersion >= VK_API_VERSION_1_3;
    device->caps.has[VB_CALIBRATED_TIMESTAMPS] = vb_physical_has(device, "VK_EXT_calibrated_timestamps");
}

void vb_features_request(struct vb_features *features, const struct vb_physical *device,
                         const bool wanted[VB_FEATURE_COUNT]) {
    build_chain(features, device, wanted);
    for (size_t i = 0; i < VB_COUNT(flags); i++)
        *flag(features, i) = device->caps.has[flags[i].feature] && is_wanted(wanted, flags[i].feature);
    for (size_t i = 0; i < VB_COUNT(bare); i++)
        if (wanted[bare[i].feature] && vb_physical_has(device, bare[i].name))
            features->extensions[features->extension_count++] = bare[i].name;
    for (size_t i = 0; i < VB_COUNT(plain_extensions); i++)
        if (vb_physical_has(device, plain_extensions[i]))
            features->extensions[features->extension_count++] = plain_extensions[i];
}
