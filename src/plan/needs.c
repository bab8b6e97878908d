#include "plan/needs.h"

#include <string.h>

// A capability has a row here for each feature that it needs.
static const struct {
    SpvCapability capability;
    enum vb_feature feature;
} capabilities[] = {
    {SpvCapabilityFloat16, VB_FLOAT_16},
    {SpvCapabilityFloat64, VB_FLOAT_64},
    {SpvCapabilityInt64, VB_INT_64},
    {SpvCapabilityInt16, VB_INT_16},
    {SpvCapabilityImageGatherExtended, VB_GATHER_EXTENDED},
    {SpvCapabilityInt8, VB_INT_8},
    {SpvCapabilityStorageImageExtendedFormats, VB_EXTENDED_FORMATS},
    {SpvCapabilityStorageImageReadWithoutFormat, VB_READ_WITHOUT_FORMAT},
    {SpvCapabilityStorageImageWriteWithoutFormat, VB_WRITE_WITHOUT_FORMAT},
    {SpvCapabilityGroupNonUniformVote, VB_SUBGROUP_VOTE},
    {SpvCapabilityGroupNonUniformArithmetic, VB_SUBGROUP_ARITHMETIC},
    {SpvCapabilityGroupNonUniformBallot, VB_SUBGROUP_BALLOT},
    {SpvCapabilityGroupNonUniformShuffle, VB_SUBGROUP_SHUFFLE},
    {SpvCapabilityGroupNonUniformShuffleRelative, VB_SUBGROUP_RELATIVE},
    {SpvCapabilityGroupNonUniformClustered, VB_SUBGROUP_CLUSTERED},
    {SpvCapabilityGroupNonUniformQuad, VB_SUBGROUP_QUAD},
    {SpvCapabilityFloat8EXT, VB_FLOAT_8},
    {SpvCapabilityFloat8CooperativeMatrixEXT, VB_FLOAT_8_MATRIX},
    {SpvCapabilitySubgroupBallotKHR, VB_OLD_BALLOT},
    {SpvCapabilityWorkgroupMemoryExplicitLayoutKHR, VB_SHARED_LAYOUT},
    {SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR, VB_SHARED_LAYOUT},
    {SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR, VB_SHARED_LAYOUT_8},
    {SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR, VB_SHARED_LAYOUT},
    {SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR, VB_SHARED_LAYOUT_16},
    {SpvCapabilitySubgroupVoteKHR, VB_OLD_VOTE},
    {SpvCapabilityStorageBuffer16BitAccess, VB_STORAGE_16},
    {SpvCapabilityStorageUniform16, VB_UNIFORM_16},
    {SpvCapabilityStoragePushConstant16, VB_PUSH_16},
    {SpvCapabilityVariablePointersStorageBuffer, VB_BUFFER_POINTERS},
    {SpvCapabilityVariablePointers, VB_BUFFER_POINTERS},
    {SpvCapabilityVariablePointers, VB_VARIABLE_POINTERS},
    {SpvCapabilityStorageBuffer8BitAccess, VB_STORAGE_8},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess, VB_UNIFORM_8},
    {SpvCapabilityStoragePushConstant8, VB_PUSH_8},
    {SpvCapabilityDenormPreserve, VB_FLOAT_CONTROLS},
    {SpvCapabilityDenormFlushToZero, VB_FLOAT_CONTROLS},
    {SpvCapabilitySignedZeroInfNanPreserve, VB_FLOAT_CONTROLS},
    {SpvCapabilityRoundingModeRTE, VB_FLOAT_CONTROLS},
    {SpvCapabilityRoundingModeRTZ, VB_FLOAT_CONTROLS},
    {SpvCapabilityShaderClockKHR, VB_SUBGROUP_CLOCK},
    {SpvCapabilityBFloat16TypeKHR, VB_BFLOAT_16},
    {SpvCapabilityBFloat16DotProductKHR, VB_BFLOAT_16_DOT},
    {SpvCapabilityBFloat16CooperativeMatrixKHR, VB_BFLOAT_16_MATRIX},
    {SpvCapabilityGroupNonUniformPartitionedNV, VB_SUBGROUP_PARTITIONED},
    {SpvCapabilityShaderNonUniform, VB_NON_UNIFORM},
    {SpvCapabilityRuntimeDescriptorArray, VB_RUNTIME_DESCRIPTORS},
    {SpvCapabilityUniformBufferArrayDynamicIndexing, VB_DYNAMIC_UNIFORM_BUFFER},
    {SpvCapabilityStorageBufferArrayDynamicIndexing, VB_DYNAMIC_STORAGE_BUFFER},
    {SpvCapabilitySampledImageArrayDynamicIndexing, VB_DYNAMIC_SAMPLED_IMAGE},
    {SpvCapabilityStorageImageArrayDynamicIndexing, VB_DYNAMIC_STORAGE_IMAGE},
    {SpvCapabilityUniformTexelBufferArrayDynamicIndexing, VB_DYNAMIC_UNIFORM_TEXELS},
    {SpvCapabilityStorageTexelBufferArrayDynamicIndexing, VB_DYNAMIC_STORAGE_TEXELS},
    {SpvCapabilityUniformBufferArrayNonUniformIndexing, VB_NON_UNIFORM_UNIFORM_BUFFER},
    {SpvCapabilityStorageBufferArrayNonUniformIndexing, VB_NON_UNIFORM_STORAGE_BUFFER},
    {SpvCapabilitySampledImageArrayNonUniformIndexing, VB_NON_UNIFORM_SAMPLED_IMAGE},
    {SpvCapabilityStorageImageArrayNonUniformIndexing, VB_NON_UNIFORM_STORAGE_IMAGE},
    {SpvCapabilityUniformTexelBufferArrayNonUniformIndexing, VB_NON_UNIFORM_UNIFORM_TEXELS},
    {SpvCapabilityStorageTexelBufferArrayNonUniformIndexing, VB_NON_UNIFORM_STORAGE_TEXELS},
    {SpvCapabilityVulkanMemoryModel, VB_MEMORY_MODEL},
    {SpvCapabilityVulkanMemoryModelDeviceScope, VB_MEMORY_MODEL_DEVICE_SCOPE},
    {SpvCapabilityPhysicalStorageBufferAddresses, VB_DEVICE_ADDRESS},
    {SpvCapabilityCooperativeMatrixReductionsNV, VB_MATRIX_REDUCTIONS},
    {SpvCapabilityCooperativeMatrixConversionsNV, VB_MATRIX_CONVERSIONS},
    {SpvCapabilityCooperativeMatrixPerElementOperationsNV, VB_MATRIX_PER_ELEMENT},
    {SpvCapabilityCooperativeMatrixTensorAddressingNV, VB_MATRIX_TENSORS},
    {SpvCapabilityCooperativeMatrixBlockLoadsNV, VB_MATRIX_BLOCK_LOADS},
    {SpvCapabilityTensorAddressingNV, VB_MATRIX_TENSORS},
    {SpvCapabilityExpectAssumeKHR, VB_EXPECT_ASSUME},
    {SpvCapabilityDotProductInputAll, VB_INTEGER_DOT},
    {SpvCapabilityDotProductInput4x8Bit, VB_INTEGER_DOT},
    {SpvCapabilityDotProductInput4x8BitPacked, VB_INTEGER_DOT},
    {SpvCapabilityDotProduct, VB_INTEGER_DOT},
    {SpvCapabilityCooperativeMatrixKHR, VB_COOPERATIVE_MATRIX},
    {SpvCapabilityGroupNonUniformRotateKHR, VB_SUBGROUP_ROTATE},
    {SpvCapabilityFloatControls2, VB_FLOAT_CONTROLS_2},
    // These are in Vulkan 1.1.
    {SpvCapabilityMatrix, VB_NO_FEATURE},
    {SpvCapabilityShader, VB_NO_FEATURE},
    {SpvCapabilitySampled1D, VB_NO_FEATURE},
    {SpvCapabilityImage1D, VB_NO_FEATURE},
    {SpvCapabilitySampledBuffer, VB_NO_FEATURE},
    {SpvCapabilityImageBuffer, VB_NO_FEATURE},
    {SpvCapabilityImageQuery, VB_NO_FEATURE},
    {SpvCapabilityDerivativeControl, VB_NO_FEATURE},
    {SpvCapabilityGroupNonUniform, VB_NO_FEATURE},
    {SpvCapabilityDeviceGroup, VB_NO_FEATURE},
};

#define IN_MEMORY(name) VB_BUFFER_ATOMIC_##name, VB_SHARED_ATOMIC_##name, VB_NO_FEATURE
#define ANYWHERE(name) VB_BUFFER_ATOMIC_##name, VB_SHARED_ATOMIC_##name, VB_IMAGE_ATOMIC_##name

// The rules are VUID-RuntimeSpirv-None-06278, 06279, 06284, 06285 and 06286. 32-bit integers need no feature.
// 64-bit images need a capability that is refused, and Vulkan has no images for atomics on halves or doubles.
static const struct atomic_rule {
    enum vb_atomic_op op;
    uint32_t width;
    uint32_t capability; // 0 if no capability is needed
    enum vb_feature features[VB_ATOMIC_PLACES];
} atomic_rules[] = {
    {VB_ANY_INTEGER, 64, SpvCapabilityInt64Atomics, {IN_MEMORY(U64)}},
    {VB_FLOAT_EXCHANGE, 16, 0, {IN_MEMORY(F16)}},
    {VB_FLOAT_EXCHANGE, 32, 0, {ANYWHERE(F32)}},
    {VB_FLOAT_EXCHANGE, 64, 0, {IN_MEMORY(F64)}},
    {VB_FLOAT_ADD, 16, SpvCapabilityAtomicFloat16AddEXT, {IN_MEMORY(F16_ADD)}},
    {VB_FLOAT_ADD, 32, SpvCapabilityAtomicFloat32AddEXT, {ANYWHERE(F32_ADD)}},
    {VB_FLOAT_ADD, 64, SpvCapabilityAtomicFloat64AddEXT, {IN_MEMORY(F64_ADD)}},
    {VB_FLOAT_MIN_MAX, 16, SpvCapabilityAtomicFloat16MinMaxEXT, {IN_MEMORY(F16_MIN)}},
    {VB_FLOAT_MIN_MAX, 32, SpvCapabilityAtomicFloat32MinMaxEXT, {ANYWHERE(F32_MIN)}},
    {VB_FLOAT_MIN_MAX, 64, SpvCapabilityAtomicFloat64MinMaxEXT, {IN_MEMORY(F64_MIN)}},
};

#define NAMED(name)                                                                                          \
    { SpvCapability##name, #name }

// The refused capabilities that an error message can name. It gives any other by its number.
static const struct {
    SpvCapability capability;
    const char *name;
} refused[] = {
    NAMED(Geometry),
    NAMED(Tessellation),
    NAMED(Addresses),
    NAMED(Linkage),
    NAMED(Kernel),
    NAMED(Groups),
    NAMED(StorageImageMultisample),
    NAMED(ImageCubeArray),
    NAMED(SparseResidency),
    NAMED(MinLod),
    NAMED(SampledCubeArray),
    NAMED(RayQueryKHR),
    NAMED(UntypedPointersKHR),
    NAMED(RayTracingKHR),
    NAMED(Int64ImageEXT),
    NAMED(MeshShadingEXT),
    {SpvCapabilityComputeDerivativeGroupQuadsNV, "ComputeDerivativeGroupQuadsKHR"},
    {SpvCapabilityComputeDerivativeGroupLinearNV, "ComputeDerivativeGroupLinearKHR"},
    NAMED(CooperativeMatrixNV),
    NAMED(CooperativeVectorNV),
    NAMED(AtomicFloat16VectorNV),
    NAMED(ReplicatedCompositesEXT),
};

static const struct {
    const char *name;
    enum vb_feature feature;
} extensions[] = {
    {"SPV_KHR_non_semantic_info", VB_NON_SEMANTIC},
    {"SPV_KHR_float_controls", VB_FLOAT_CONTROLS},
    {"SPV_KHR_float_controls2", VB_FLOAT_CONTROLS_2},
    {"SPV_KHR_no_integer_wrap_decoration", VB_SPIRV_1_4},
    {"SPV_KHR_physical_storage_buffer", VB_DEVICE_ADDRESS},
    {"SPV_EXT_physical_storage_buffer", VB_DEVICE_ADDRESS},
    {"SPV_KHR_subgroup_uniform_control_flow", VB_UNIFORM_CONTROL_FLOW},
    {"SPV_KHR_maximal_reconvergence", VB_RECONVERGENCE},
    {"SPV_KHR_shader_ballot", VB_OLD_BALLOT},
    {"SPV_KHR_subgroup_vote", VB_OLD_VOTE},
    {"SPV_EXT_descriptor_indexing", VB_NON_UNIFORM},
    {"SPV_GOOGLE_decorate_string", VB_DECORATE_STRING},
    {"SPV_GOOGLE_hlsl_functionality1", VB_HLSL_FUNCTIONALITY},
    {"SPV_GOOGLE_user_type", VB_USER_TYPE},
    // These are in Vulkan 1.1, or come with a capability that names their feature.
    {"SPV_KHR_storage_buffer_storage_class", VB_NO_FEATURE},
    {"SPV_KHR_16bit_storage", VB_NO_FEATURE},
    {"SPV_KHR_8bit_storage", VB_NO_FEATURE},
    {"SPV_KHR_variable_pointers", VB_NO_FEATURE},
    {"SPV_KHR_device_group", VB_NO_FEATURE},
    {"SPV_KHR_vulkan_memory_model", VB_NO_FEATURE},
    {"SPV_KHR_shader_clock", VB_NO_FEATURE},
    {"SPV_KHR_integer_dot_product", VB_NO_FEATURE},
    {"SPV_KHR_cooperative_matrix", VB_NO_FEATURE},
    {"SPV_KHR_workgroup_memory_explicit_layout", VB_NO_FEATURE},
    {"SPV_KHR_subgroup_rotate", VB_NO_FEATURE},
    {"SPV_KHR_expect_assume", VB_NO_FEATURE},
    {"SPV_KHR_bfloat16", VB_NO_FEATURE},
    {"SPV_EXT_float8", VB_NO_FEATURE},
    {"SPV_EXT_shader_atomic_float_add", VB_NO_FEATURE},
    {"SPV_EXT_shader_atomic_float16_add", VB_NO_FEATURE},
    {"SPV_EXT_shader_atomic_float_min_max", VB_NO_FEATURE},
    {"SPV_NV_cooperative_matrix2", VB_NO_FEATURE},
    {"SPV_NV_tensor_addressing", VB_NO_FEATURE},
    {"SPV_NV_shader_subgroup_partitioned", VB_NO_FEATURE},
};

static bool add_capability(struct vb_needs *needs, uint32_t capability, struct vb_error *error) {
    for (size_t i = 0; i < VB_COUNT(refused); i++)
        if (refused[i].capability == capability)
            return vb_fail(error, VB_ERR_USAGE, "the SPIR-V capability %s", refused[i].name);
    bool known = false;
    for (size_t i = 0; i < VB_COUNT(capabilities); i++)
        if (capabilities[i].capability == capability)
            known = needs->features[capabilities[i].feature] = true;
    for (size_t i = 0; i < VB_COUNT(atomic_rules); i++)
        known |= atomic_rules[i].capability == capability;
    return known || vb_fail(error, VB_ERR_USAGE, "SPIR-V capability number %u", capability);
}

static bool add_extension(struct vb_needs *needs, const char *name, struct vb_error *error) {
    for (size_t i = 0; i < VB_COUNT(extensions); i++)
        if (!strcmp(name, extensions[i].name)) {
            needs->features[extensions[i].feature] = true;
            return true;
        }
    return vb_fail(error, VB_ERR_USAGE, "the extension %s", name);
}

static void add_atomics(struct vb_needs *needs, const struct vb_reflection *module,
                        const struct atomic_rule *rule) {
    bool used = false;
    for (size_t place = 0; place < VB_ATOMIC_PLACES; place++)
        if (module->atomics[rule->op][place] & rule->width && rule->features[place] != VB_NO_FEATURE)
            used = needs->features[rule->features[place]] = true;
    // A declared capability needs one of its features even if no instruction uses it.
    if (!used && rule->capability && vb_has_capability(module, rule->capability))
        needs->features[rule->features[VB_IN_BUFFER]] = true;
}

static bool has_constant(const struct vb_reflection *module, uint32_t id) {
    for (size_t i = 0; i < module->constant_count; i++)
        if (module->constants[i].id == id)
            return true;
    return false;
}

static bool add_module(struct vb_needs *needs, const struct vb_reflection *module, struct vb_error *error) {
    uint32_t minor = module->version >> 8 & 0xff;
    needs->features[VB_SPIRV_1_4] = minor == 4;
    needs->features[VB_SPIRV_1_5] = minor == 5;
    needs->features[VB_SPIRV_1_6] = minor >= 6;
    needs->shared_bytes = module->shared_bytes;
    needs->loops = module->loops;
    memcpy(needs->float_modes, module->float_modes, sizeof needs->float_modes);
    while (has_constant(module, needs->free_id))
        needs->free_id++;
    for (size_t i = 0; i < VB_COUNT(atomic_rules); i++)
        add_atomics(needs, module, &atomic_rules[i]);
    bool ok = true;
    // Check the extensions first, because a message can always name those.
    for (size_t i = 0; ok && i < module->extension_count; i++)
        ok = add_extension(needs, module->extensions[i], error);
    for (size_t i = 0; ok && i < module->capability_count; i++)
        ok = add_capability(needs, module->capabilities[i], error);
    return ok || vb_fail(error, VB_ERR_USAGE, "it needs %s, which vkbench cannot enable", error->message);
}

bool vb_needs_find(struct vb_needs *needs, const struct vb_shader_job_step *step, struct vb_error *error) {
    *needs = (struct vb_needs){.free_id = 1999};
    needs->features[VB_DEVICE_ADDRESS] = step->dispatch.address_count > 0;
    needs->features[VB_SUBGROUP_SIZE_CONTROL] = step->subgroup_size > 0;
    struct vb_reflect_params params = {step->code.data, step->code.size, step->entry, step->constants,
                                       step->constant_count};
    struct vb_reflection module;
    bool ok = vb_reflect(&module, params, error);
    ok = ok && add_module(needs, &module, error);
    vb_reflection_free(&module);
    return ok || vb_fail(error, error->code, "%s: %s", step->name, error->message);
}
