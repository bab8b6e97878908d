#include "gpu/features.h"

#include <assert.h>
#include <string.h>

#define STRUCTURE(type, extension) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, extension
#define AT(structure, member) offsetof(VkPhysicalDevice##structure, member)

// The feature structures, and where each has its flags. The first is the head of the pNext chain. A structure
// is chained, and its extension enabled, only if one of its features is to be enabled where the device has
// it.
static const struct {
    VkStructureType type;
    const char *extension; // NULL if the structure is in Vulkan 1.1
    struct feature_flag {
        enum vb_feature feature;
        size_t offset; // 0 ends the list
    } flags[12];
} structures[] = {
    {STRUCTURE(FEATURES_2, NULL),
     {{VB_FLOAT_64, AT(Features2, features.shaderFloat64)},
      {VB_INT_64, AT(Features2, features.shaderInt64)},
      {VB_INT_16, AT(Features2, features.shaderInt16)},
      {VB_READ_WITHOUT_FORMAT, AT(Features2, features.shaderStorageImageReadWithoutFormat)},
      {VB_WRITE_WITHOUT_FORMAT, AT(Features2, features.shaderStorageImageWriteWithoutFormat)},
      {VB_EXTENDED_FORMATS, AT(Features2, features.shaderStorageImageExtendedFormats)},
      {VB_GATHER_EXTENDED, AT(Features2, features.shaderImageGatherExtended)},
      {VB_DYNAMIC_UNIFORM_BUFFER, AT(Features2, features.shaderUniformBufferArrayDynamicIndexing)},
      {VB_DYNAMIC_STORAGE_BUFFER, AT(Features2, features.shaderStorageBufferArrayDynamicIndexing)},
      {VB_DYNAMIC_SAMPLED_IMAGE, AT(Features2, features.shaderSampledImageArrayDynamicIndexing)},
      {VB_DYNAMIC_STORAGE_IMAGE, AT(Features2, features.shaderStorageImageArrayDynamicIndexing)}}},
    {STRUCTURE(16BIT_STORAGE_FEATURES, NULL),
     {{VB_STORAGE_16, AT(16BitStorageFeatures, storageBuffer16BitAccess)},
      {VB_UNIFORM_16, AT(16BitStorageFeatures, uniformAndStorageBuffer16BitAccess)},
      {VB_PUSH_16, AT(16BitStorageFeatures, storagePushConstant16)}}},
    {STRUCTURE(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES, "VK_KHR_shader_subgroup_extended_types"),
     {{VB_SUBGROUP_EXTENDED_TYPES, AT(ShaderSubgroupExtendedTypesFeatures, shaderSubgroupExtendedTypes)}}},
    {STRUCTURE(SUBGROUP_SIZE_CONTROL_FEATURES_EXT, "VK_EXT_subgroup_size_control"),
     {{VB_SUBGROUP_SIZE_CONTROL, AT(SubgroupSizeControlFeaturesEXT, subgroupSizeControl)},
      {VB_FULL_SUBGROUPS, AT(SubgroupSizeControlFeaturesEXT, computeFullSubgroups)}}},
    {STRUCTURE(SHADER_ATOMIC_INT64_FEATURES, "VK_KHR_shader_atomic_int64"),
     {{VB_BUFFER_ATOMIC_U64, AT(ShaderAtomicInt64Features, shaderBufferInt64Atomics)},
      {VB_SHARED_ATOMIC_U64, AT(ShaderAtomicInt64Features, shaderSharedInt64Atomics)}}},
    {STRUCTURE(SHADER_ATOMIC_FLOAT_FEATURES_EXT, "VK_EXT_shader_atomic_float"),
     {{VB_BUFFER_ATOMIC_F32, AT(ShaderAtomicFloatFeaturesEXT, shaderBufferFloat32Atomics)},
      {VB_BUFFER_ATOMIC_F32_ADD, AT(ShaderAtomicFloatFeaturesEXT, shaderBufferFloat32AtomicAdd)},
      {VB_BUFFER_ATOMIC_F64_ADD, AT(ShaderAtomicFloatFeaturesEXT, shaderBufferFloat64AtomicAdd)},
      {VB_SHARED_ATOMIC_F32, AT(ShaderAtomicFloatFeaturesEXT, shaderSharedFloat32Atomics)},
      {VB_SHARED_ATOMIC_F32_ADD, AT(ShaderAtomicFloatFeaturesEXT, shaderSharedFloat32AtomicAdd)},
      {VB_BUFFER_ATOMIC_F64, AT(ShaderAtomicFloatFeaturesEXT, shaderBufferFloat64Atomics)},
      {VB_SHARED_ATOMIC_F64, AT(ShaderAtomicFloatFeaturesEXT, shaderSharedFloat64Atomics)},
      {VB_SHARED_ATOMIC_F64_ADD, AT(ShaderAtomicFloatFeaturesEXT, shaderSharedFloat64AtomicAdd)},
      {VB_IMAGE_ATOMIC_F32, AT(ShaderAtomicFloatFeaturesEXT, shaderImageFloat32Atomics)},
      {VB_IMAGE_ATOMIC_F32_ADD, AT(ShaderAtomicFloatFeaturesEXT, shaderImageFloat32AtomicAdd)}}},
    {STRUCTURE(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, "VK_EXT_shader_atomic_float2"),
     {{VB_BUFFER_ATOMIC_F32_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderBufferFloat32AtomicMinMax)},
      {VB_SHARED_ATOMIC_F32_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderSharedFloat32AtomicMinMax)},
      {VB_BUFFER_ATOMIC_F16_ADD, AT(ShaderAtomicFloat2FeaturesEXT, shaderBufferFloat16AtomicAdd)},
      {VB_BUFFER_ATOMIC_F16_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderBufferFloat16AtomicMinMax)},
      {VB_BUFFER_ATOMIC_F64_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderBufferFloat64AtomicMinMax)},
      {VB_BUFFER_ATOMIC_F16, AT(ShaderAtomicFloat2FeaturesEXT, shaderBufferFloat16Atomics)},
      {VB_SHARED_ATOMIC_F16_ADD, AT(ShaderAtomicFloat2FeaturesEXT, shaderSharedFloat16AtomicAdd)},
      {VB_SHARED_ATOMIC_F16, AT(ShaderAtomicFloat2FeaturesEXT, shaderSharedFloat16Atomics)},
      {VB_SHARED_ATOMIC_F16_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderSharedFloat16AtomicMinMax)},
      {VB_SHARED_ATOMIC_F64_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderSharedFloat64AtomicMinMax)},
      {VB_IMAGE_ATOMIC_F32_MIN, AT(ShaderAtomicFloat2FeaturesEXT, shaderImageFloat32AtomicMinMax)}}},
    {STRUCTURE(SHADER_FLOAT16_INT8_FEATURES, "VK_KHR_shader_float16_int8"),
     {{VB_FLOAT_16, AT(ShaderFloat16Int8Features, shaderFloat16)},
      {VB_INT_8, AT(ShaderFloat16Int8Features, shaderInt8)}}},
    {STRUCTURE(SHADER_INTEGER_DOT_PRODUCT_FEATURES_KHR, "VK_KHR_shader_integer_dot_product"),
     {{VB_INTEGER_DOT, AT(ShaderIntegerDotProductFeaturesKHR, shaderIntegerDotProduct)}}},
    {STRUCTURE(SHADER_CLOCK_FEATURES_KHR, "VK_KHR_shader_clock"),
     {{VB_SUBGROUP_CLOCK, AT(ShaderClockFeaturesKHR, shaderSubgroupClock)},
      {VB_DEVICE_CLOCK, AT(ShaderClockFeaturesKHR, shaderDeviceClock)}}},
    {STRUCTURE(TIMELINE_SEMAPHORE_FEATURES, "VK_KHR_timeline_semaphore"),
     {{VB_TIMELINE_SEMAPHORE, AT(TimelineSemaphoreFeatures, timelineSemaphore)}}},
    {STRUCTURE(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, "VK_KHR_pipeline_executable_properties"),
     {{VB_EXECUTABLE_INFO, AT(PipelineExecutablePropertiesFeaturesKHR, pipelineExecutableInfo)}}},
    {STRUCTURE(8BIT_STORAGE_FEATURES, "VK_KHR_8bit_storage"),
     {{VB_STORAGE_8, AT(8BitStorageFeatures, storageBuffer8BitAccess)},
      {VB_UNIFORM_8, AT(8BitStorageFeatures, uniformAndStorageBuffer8BitAccess)},
      {VB_PUSH_8, AT(8BitStorageFeatures, storagePushConstant8)}}},
    {STRUCTURE(VULKAN_MEMORY_MODEL_FEATURES, "VK_KHR_vulkan_memory_model"),
     {{VB_MEMORY_MODEL, AT(VulkanMemoryModelFeatures, vulkanMemoryModel)},
      {VB_MEMORY_MODEL_DEVICE_SCOPE, AT(VulkanMemoryModelFeatures, vulkanMemoryModelDeviceScope)}}},
    // glslang's SPIR-V 1.6 gives the workgroup size with LocalSizeId, which needs maintenance4.
    {STRUCTURE(MAINTENANCE_4_FEATURES, "VK_KHR_maintenance4"),
     {{VB_SPIRV_1_6, AT(Maintenance4Features, maintenance4)}}},
#ifdef VK_KHR_cooperative_matrix
    {STRUCTURE(COOPERATIVE_MATRIX_FEATURES_KHR, "VK_KHR_cooperative_matrix"),
     {{VB_COOPERATIVE_MATRIX, AT(CooperativeMatrixFeaturesKHR, cooperativeMatrix)}}},
#endif
#ifdef VK_NV_cooperative_matrix2
    {STRUCTURE(COOPERATIVE_MATRIX_2_FEATURES_NV, "VK_NV_cooperative_matrix2"),
     {{VB_MATRIX_WORKGROUP_SCOPE, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixWorkgroupScope)},
      {VB_MATRIX_FLEXIBLE, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixFlexibleDimensions)},
      {VB_MATRIX_TENSORS, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixTensorAddressing)},
      {VB_MATRIX_REDUCTIONS, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixReductions)},
      {VB_MATRIX_CONVERSIONS, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixConversions)},
      {VB_MATRIX_PER_ELEMENT, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixPerElementOperations)},
      {VB_MATRIX_BLOCK_LOADS, AT(CooperativeMatrix2FeaturesNV, cooperativeMatrixBlockLoads)}}},
#endif
#ifdef VK_KHR_shader_bfloat16
    {STRUCTURE(SHADER_BFLOAT16_FEATURES_KHR, "VK_KHR_shader_bfloat16"),
     {{VB_BFLOAT_16, AT(ShaderBfloat16FeaturesKHR, shaderBFloat16Type)},
      {VB_BFLOAT_16_MATRIX, AT(ShaderBfloat16FeaturesKHR, shaderBFloat16CooperativeMatrix)},
      {VB_BFLOAT_16_DOT, AT(ShaderBfloat16FeaturesKHR, shaderBFloat16DotProduct)}}},
#endif
#ifdef VK_EXT_shader_float8
    {STRUCTURE(SHADER_FLOAT8_FEATURES_EXT, "VK_EXT_shader_float8"),
     {{VB_FLOAT_8, AT(ShaderFloat8FeaturesEXT, shaderFloat8)},
      {VB_FLOAT_8_MATRIX, AT(ShaderFloat8FeaturesEXT, shaderFloat8CooperativeMatrix)}}},
#endif
    {STRUCTURE(BUFFER_DEVICE_ADDRESS_FEATURES, "VK_KHR_buffer_device_address"),
     {{VB_DEVICE_ADDRESS, AT(BufferDeviceAddressFeatures, bufferDeviceAddress)}}},
    {STRUCTURE(DESCRIPTOR_INDEXING_FEATURES, "VK_EXT_descriptor_indexing"),
     {{VB_RUNTIME_DESCRIPTORS, AT(DescriptorIndexingFeatures, runtimeDescriptorArray)},
      {VB_DYNAMIC_UNIFORM_TEXELS,
       AT(DescriptorIndexingFeatures, shaderUniformTexelBufferArrayDynamicIndexing)},
      {VB_DYNAMIC_STORAGE_TEXELS,
       AT(DescriptorIndexingFeatures, shaderStorageTexelBufferArrayDynamicIndexing)},
      {VB_NON_UNIFORM_UNIFORM_BUFFER,
       AT(DescriptorIndexingFeatures, shaderUniformBufferArrayNonUniformIndexing)},
      {VB_NON_UNIFORM_STORAGE_BUFFER,
       AT(DescriptorIndexingFeatures, shaderStorageBufferArrayNonUniformIndexing)},
      {VB_NON_UNIFORM_SAMPLED_IMAGE,
       AT(DescriptorIndexingFeatures, shaderSampledImageArrayNonUniformIndexing)},
      {VB_NON_UNIFORM_STORAGE_IMAGE,
       AT(DescriptorIndexingFeatures, shaderStorageImageArrayNonUniformIndexing)},
      {VB_NON_UNIFORM_UNIFORM_TEXELS,
       AT(DescriptorIndexingFeatures, shaderUniformTexelBufferArrayNonUniformIndexing)},
      {VB_NON_UNIFORM_STORAGE_TEXELS,
       AT(DescriptorIndexingFeatures, shaderStorageTexelBufferArrayNonUniformIndexing)}}},
    {STRUCTURE(VARIABLE_POINTERS_FEATURES, NULL),
     {{VB_BUFFER_POINTERS, AT(VariablePointersFeatures, variablePointersStorageBuffer)},
      {VB_VARIABLE_POINTERS, AT(VariablePointersFeatures, variablePointers)}}},
    {STRUCTURE(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR, "VK_KHR_workgroup_memory_explicit_layout"),
     {{VB_SHARED_LAYOUT, AT(WorkgroupMemoryExplicitLayoutFeaturesKHR, workgroupMemoryExplicitLayout)},
      {VB_SHARED_LAYOUT_8,
       AT(WorkgroupMemoryExplicitLayoutFeaturesKHR, workgroupMemoryExplicitLayout8BitAccess)},
      {VB_SHARED_LAYOUT_16,
       AT(WorkgroupMemoryExplicitLayoutFeaturesKHR, workgroupMemoryExplicitLayout16BitAccess)}}},
    {STRUCTURE(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR,
               "VK_KHR_shader_subgroup_uniform_control_flow"),
     {{VB_UNIFORM_CONTROL_FLOW,
       AT(ShaderSubgroupUniformControlFlowFeaturesKHR, shaderSubgroupUniformControlFlow)}}},
    {STRUCTURE(SCALAR_BLOCK_LAYOUT_FEATURES, "VK_EXT_scalar_block_layout"),
     {{VB_SCALAR_LAYOUT, AT(ScalarBlockLayoutFeatures, scalarBlockLayout)}}},
    {STRUCTURE(UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES, "VK_KHR_uniform_buffer_standard_layout"),
     {{VB_UNIFORM_LAYOUT, AT(UniformBufferStandardLayoutFeatures, uniformBufferStandardLayout)}}},
    {STRUCTURE(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES_KHR, "VK_KHR_zero_initialize_workgroup_memory"),
     {{VB_ZEROED_SHARED, AT(ZeroInitializeWorkgroupMemoryFeaturesKHR, shaderZeroInitializeWorkgroupMemory)}}},
#ifdef VK_KHR_shader_subgroup_rotate
    {STRUCTURE(SHADER_SUBGROUP_ROTATE_FEATURES_KHR, "VK_KHR_shader_subgroup_rotate"),
     {{VB_SUBGROUP_ROTATE, AT(ShaderSubgroupRotateFeaturesKHR, shaderSubgroupRotate)}}},
#endif
#ifdef VK_KHR_shader_expect_assume
    {STRUCTURE(SHADER_EXPECT_ASSUME_FEATURES_KHR, "VK_KHR_shader_expect_assume"),
     {{VB_EXPECT_ASSUME, AT(ShaderExpectAssumeFeaturesKHR, shaderExpectAssume)}}},
#endif
#ifdef VK_KHR_shader_float_controls2
    {STRUCTURE(SHADER_FLOAT_CONTROLS_2_FEATURES_KHR, "VK_KHR_shader_float_controls2"),
     {{VB_FLOAT_CONTROLS_2, AT(ShaderFloatControls2FeaturesKHR, shaderFloatControls2)}}},
#endif
#ifdef VK_KHR_shader_maximal_reconvergence
    {STRUCTURE(SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR, "VK_KHR_shader_maximal_reconvergence"),
     {{VB_RECONVERGENCE, AT(ShaderMaximalReconvergenceFeaturesKHR, shaderMaximalReconvergence)}}},
#endif
};

static_assert(VB_COUNT(structures) <= VB_COUNT(((struct vb_features *)0)->chain),
              "the chain has room for all");

// Enables an extension if the device supports it, and returns whether it does.
static bool enable_extension(struct vb_features *features, struct vb_extensions supported, const char *name) {
    if (!vb_has_extension(supported, name))
        return false;
    for (uint32_t i = 0; i < features->extension_count; i++)
        if (!strcmp(features->extensions[i], name))
            return true;
    features->extensions[features->extension_count++] = name;
    return true;
}

// A `wanted` of NULL stands for every feature.
static bool is_wanted(const bool *wanted, enum vb_feature feature) {
    return feature < VB_FIRST_FEATURE_ON_REQUEST || !wanted || wanted[feature];
}

static void build_chain(struct vb_features *features, struct vb_extensions supported, const bool *wanted) {
    *features = (struct vb_features){.chain[0].sType = structures[0].type};
    for (size_t i = 1; i < VB_COUNT(structures); i++) {
        const char *extension = structures[i].extension;
        bool any_wanted = false;
        for (const struct feature_flag *flag = structures[i].flags; flag->offset; flag++)
            any_wanted |= is_wanted(wanted, flag->feature);
        if (!any_wanted)
            continue;
        if (extension && !enable_extension(features, supported, extension))
            continue;
        features->chain[i].sType = structures[i].type;
        vb_chain(&features->chain[0], &features->chain[i]);
    }
}

static VkBool32 *find_flag(VkPhysicalDeviceFeatures2 *structure, const struct feature_flag *flag) {
    return (VkBool32 *)((char *)structure + flag->offset);
}

void vb_features_query(VkPhysicalDevice device, uint32_t api_version, struct vb_extensions supported,
                       bool has[VB_FEATURE_COUNT]) {
    struct vb_features features;
    build_chain(&features, supported, NULL);
    vkGetPhysicalDeviceFeatures2(device, features.chain);
    for (size_t i = 0; i < VB_COUNT(structures); i++)
        for (const struct feature_flag *flag = structures[i].flags; flag->offset; flag++)
            has[flag->feature] = *find_flag(&features.chain[i], flag);
    for (size_t i = VB_FIRST_EXTENSION_FEATURE; i < VB_FIRST_UNDECLARED_FEATURE; i++)
        has[i] = vb_has_extension(supported, vb_feature_names[i]);
    has[VB_SPIRV_1_5] = api_version >= VK_API_VERSION_1_2;
    has[VB_SPIRV_1_4] = has[VB_SPIRV_1_5] || vb_has_extension(supported, "VK_KHR_spirv_1_4");
    has[VB_SPIRV_1_6] &= api_version >= VK_API_VERSION_1_3;
    // If the memory model were enabled without its device scope, it would forbid the atomic kernels.
    has[VB_MEMORY_MODEL] &= has[VB_MEMORY_MODEL_DEVICE_SCOPE];
    has[VB_CALIBRATED_TIMESTAMPS] = vb_has_extension(supported, "VK_EXT_calibrated_timestamps");
}

void vb_features_request(struct vb_features *features, struct vb_extensions supported,
                         const bool has[VB_FEATURE_COUNT], const bool wanted[VB_FEATURE_COUNT]) {
    build_chain(features, supported, wanted);
    for (size_t i = 0; i < VB_COUNT(structures); i++)
        for (const struct feature_flag *flag = structures[i].flags; flag->offset; flag++)
            *find_flag(&features->chain[i], flag) = has[flag->feature] && is_wanted(wanted, flag->feature);
    if (wanted[VB_SPIRV_1_4])
        enable_extension(features, supported, "VK_KHR_spirv_1_4");
    for (size_t i = VB_FIRST_EXTENSION_FEATURE; i < VB_FIRST_UNDECLARED_FEATURE; i++)
        if (wanted[i])
            enable_extension(features, supported, vb_feature_names[i]);
    enable_extension(features, supported, "VK_EXT_pipeline_creation_feedback");
    enable_extension(features, supported, "VK_EXT_calibrated_timestamps");
    // Vulkan requires this one to be enabled if the device has it.
    enable_extension(features, supported, "VK_KHR_portability_subset");
}
