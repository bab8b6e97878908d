#include "plan/needs.h"

#include "plan/atomics.h"

#include <stdlib.h>
#include <string.h>

#define NOTHING VB_FEATURE_COUNT

// By SPIR-V's number. A capability has a row for each feature that it needs. What those of atomics need
// depends on their use, which plan/atomics.c finds.
static const struct {
    uint32_t capability;
    enum vb_feature feature;
} capabilities[] = {
    {0, NOTHING}, // Matrix
    {1, NOTHING}, // Shader
    {9, VB_FLOAT_16},
    {10, VB_FLOAT_64},
    {11, VB_INT_64},
    {12, NOTHING}, // Int64Atomics
    {22, VB_INT_16},
    {25, VB_GATHER_EXTENDED},
    {39, VB_INT_8},
    {43, NOTHING}, // Sampled1D
    {44, NOTHING}, // Image1D
    {46, NOTHING}, // SampledBuffer
    {47, NOTHING}, // ImageBuffer
    {49, VB_EXTENDED_FORMATS},
    {50, NOTHING}, // ImageQuery
    {51, NOTHING}, // DerivativeControl
    {55, VB_READ_WITHOUT_FORMAT},
    {56, VB_WRITE_WITHOUT_FORMAT},
    {61, NOTHING}, // GroupNonUniform
    {62, VB_SUBGROUP_VOTE},
    {63, VB_SUBGROUP_ARITHMETIC},
    {64, VB_SUBGROUP_BALLOT},
    {65, VB_SUBGROUP_SHUFFLE},
    {66, VB_SUBGROUP_RELATIVE},
    {67, VB_SUBGROUP_CLUSTERED},
    {68, VB_SUBGROUP_QUAD},
    {4212, VB_FLOAT_8},
    {4213, VB_FLOAT_8_MATRIX},
    {4423, VB_OLD_BALLOT},
    {4428, VB_SHARED_LAYOUT},
    {4429, VB_SHARED_LAYOUT},
    {4429, VB_SHARED_LAYOUT_8},
    {4430, VB_SHARED_LAYOUT},
    {4430, VB_SHARED_LAYOUT_16},
    {4431, VB_OLD_VOTE},
    {4433, VB_STORAGE_16},
    {4434, VB_UNIFORM_16},
    {4435, VB_PUSH_16},
    {4437, NOTHING}, // DeviceGroup
    {4441, VB_BUFFER_POINTERS},
    {4442, VB_BUFFER_POINTERS},
    {4442, VB_VARIABLE_POINTERS},
    {4448, VB_STORAGE_8},
    {4449, VB_UNIFORM_8},
    {4450, VB_PUSH_8},
    {4464, VB_FLOAT_CONTROLS},
    {4465, VB_FLOAT_CONTROLS},
    {4466, VB_FLOAT_CONTROLS},
    {4467, VB_FLOAT_CONTROLS},
    {4468, VB_FLOAT_CONTROLS},
    {5055, VB_SUBGROUP_CLOCK},
    {5116, VB_BFLOAT_16},
    {5117, VB_BFLOAT_16_DOT},
    {5118, VB_BFLOAT_16_MATRIX},
    {5297, VB_SUBGROUP_PARTITIONED},
    {5301, VB_NON_UNIFORM},
    {5345, VB_MEMORY_MODEL},
    {5346, VB_MEMORY_MODEL_DEVICE_SCOPE},
    {5347, VB_DEVICE_ADDRESS},
    {5430, VB_MATRIX_REDUCTIONS},
    {5431, VB_MATRIX_CONVERSIONS},
    {5432, VB_MATRIX_PER_ELEMENT},
    {5433, VB_MATRIX_TENSORS},
    {5434, VB_MATRIX_BLOCK_LOADS},
    {5439, VB_MATRIX_TENSORS},
    {5612, NOTHING}, // AtomicFloat32MinMaxEXT
    {5613, NOTHING}, // AtomicFloat64MinMaxEXT
    {5616, NOTHING}, // AtomicFloat16MinMaxEXT
    {5629, VB_EXPECT_ASSUME},
    {6016, VB_INTEGER_DOT},
    {6017, VB_INTEGER_DOT},
    {6018, VB_INTEGER_DOT},
    {6019, VB_INTEGER_DOT},
    {6022, VB_COOPERATIVE_MATRIX},
    {6026, VB_SUBGROUP_ROTATE},
    {6029, VB_FLOAT_CONTROLS_2},
    {6033, NOTHING}, // AtomicFloat32AddEXT
    {6034, NOTHING}, // AtomicFloat64AddEXT
    {6095, NOTHING}, // AtomicFloat16AddEXT
};

// Names for the refusal. Any other capability is given by its number.
static const struct {
    uint32_t capability;
    const char *name;
} refused[] = {
    {2, "Geometry"},
    {3, "Tessellation"},
    {4, "Addresses"},
    {5, "Linkage"},
    {6, "Kernel"},
    {18, "Groups"},
    {27, "StorageImageMultisample"},
    {34, "ImageCubeArray"},
    {41, "SparseResidency"},
    {42, "MinLod"},
    {45, "SampledCubeArray"},
    {4472, "RayQueryKHR"},
    {4473, "UntypedPointersKHR"},
    {4479, "RayTracingKHR"},
    {5016, "Int64ImageEXT"},
    {5283, "MeshShadingEXT"},
    {5288, "ComputeDerivativeGroupQuadsKHR"},
    {5302, "RuntimeDescriptorArray"},
    {5350, "ComputeDerivativeGroupLinearKHR"},
    {5357, "CooperativeMatrixNV"},
    {5394, "CooperativeVectorNV"},
    {5404, "AtomicFloat16VectorNV"},
    {6024, "ReplicatedCompositesEXT"},
};

// Without "SPV_". Those that need nothing here are in Vulkan 1.1, or come with a capability.
static const struct {
    const char *name;
    enum vb_feature feature;
} extensions[] = {
    {"KHR_non_semantic_info", VB_NON_SEMANTIC},
    {"KHR_float_controls", VB_FLOAT_CONTROLS},
    {"KHR_float_controls2", VB_FLOAT_CONTROLS_2},
    {"KHR_no_integer_wrap_decoration", VB_SPIRV_1_4},
    {"KHR_physical_storage_buffer", VB_DEVICE_ADDRESS},
    {"EXT_physical_storage_buffer", VB_DEVICE_ADDRESS},
    {"KHR_subgroup_uniform_control_flow", VB_UNIFORM_CONTROL_FLOW},
    {"KHR_maximal_reconvergence", VB_RECONVERGENCE},
    {"KHR_shader_ballot", VB_OLD_BALLOT},
    {"KHR_subgroup_vote", VB_OLD_VOTE},
    {"EXT_descriptor_indexing", VB_NON_UNIFORM},
    {"GOOGLE_decorate_string", VB_DECORATE_STRING},
    {"GOOGLE_hlsl_functionality1", VB_HLSL_FUNCTIONALITY},
    {"GOOGLE_user_type", VB_USER_TYPE},
    {"KHR_storage_buffer_storage_class", NOTHING},
    {"KHR_16bit_storage", NOTHING},
    {"KHR_8bit_storage", NOTHING},
    {"KHR_variable_pointers", NOTHING},
    {"KHR_device_group", NOTHING},
    {"KHR_vulkan_memory_model", NOTHING},
    {"KHR_shader_clock", NOTHING},
    {"KHR_integer_dot_product", NOTHING},
    {"KHR_cooperative_matrix", NOTHING},
    {"KHR_workgroup_memory_explicit_layout", NOTHING},
    {"KHR_subgroup_rotate", NOTHING},
    {"KHR_expect_assume", NOTHING},
    {"KHR_bfloat16", NOTHING},
    {"EXT_float8", NOTHING},
    {"EXT_shader_atomic_float_add", NOTHING},
    {"EXT_shader_atomic_float16_add", NOTHING},
    {"EXT_shader_atomic_float_min_max", NOTHING},
    {"NV_cooperative_matrix2", NOTHING},
    {"NV_tensor_addressing", NOTHING},
    {"NV_shader_subgroup_partitioned", NOTHING},
};

static bool add(struct vb_needs *needs, enum vb_feature feature) {
    if (feature != NOTHING)
        needs->features[feature] = true;
    return true;
}

static bool add_capability(struct vb_needs *needs, uint32_t capability, struct vb_error *error) {
    bool known = false;
    for (size_t i = 0; i < VB_COUNT(capabilities); i++)
        if (capabilities[i].capability == capability)
            known = add(needs, capabilities[i].feature);
    for (size_t i = 0; i < VB_COUNT(refused); i++)
        if (refused[i].capability == capability)
            return vb_fail(error, VB_ERR_USAGE, "the SPIR-V capability %s", refused[i].name);
    return known || vb_fail(error, VB_ERR_USAGE, "SPIR-V capability number %u", capability);
}

static bool add_extension(struct vb_needs *needs, const char *name, struct vb_error *error) {
    for (size_t i = 0; i < VB_COUNT(extensions); i++)
        if (!strncmp(name, "SPV_", 4) && !strcmp(name + 4, extensions[i].name))
            return add(needs, extensions[i].feature);
    return vb_fail(error, VB_ERR_USAGE, "the extension %s", name);
}

// In `code`, which is a copy of the module, makes a specialization constant a plain one of the step's value.
static void freeze(const struct vb_module *module, struct vb_instruction at,
                   const struct vb_shader_job_step *step, uint32_t *code) {
    uint32_t *words = code + (at.words - module->code), id = VB_NO_SPEC_ID;
    uint32_t op = at.op - OP_SPEC_CONSTANT + OP_CONSTANT;
    vb_module_decoration(module, vb_operand(at, 2), VB_WHOLE, DECORATION_SPEC_ID, &id);
    for (const struct vb_shader_job_constant *given = step->constants;
         given < step->constants + step->constant_count; given++) {
        if (given->id != id)
            continue;
        if (op != OP_CONSTANT)
            op = given->bits ? OP_CONSTANT_TRUE : OP_CONSTANT_FALSE;
        for (uint32_t i = 3; i < VB_MIN(at.count, 5); i++)
            words[i] = (uint32_t)(given->bits >> 32 * (i - 3));
    }
    words[0] = at.count << 16 | op;
}

// Finds what reflection leaves out. Constants may size arrays in shared memory, so that is counted anew.
static bool scan(struct vb_needs *needs, const struct vb_shader_job_step *step, struct vb_error *error) {
    enum { OP_LOOP_MERGE = 246, FIRST_FLOAT_MODE = 4459 };
    uint32_t *frozen = malloc(step->code.size);
    if (!frozen)
        return vb_fail_memory(error);
    memcpy(frozen, step->code.data, step->code.size);
    struct vb_module module;
    bool ok = vb_module_open(&module, step->code.data, step->code.size, error);
    for (struct vb_instruction at = {0}; ok && vb_module_next(&module, &at);) {
        needs->loops |= at.op == OP_LOOP_MERGE;
        if (at.op == OP_EXECUTION_MODE && vb_operand(at, 2) - FIRST_FLOAT_MODE < VB_FLOAT_MODES)
            needs->float_modes[at.words[2] - FIRST_FLOAT_MODE] |= vb_operand(at, 3);
        if (at.op >= OP_SPEC_CONSTANT_TRUE && at.op <= OP_SPEC_CONSTANT)
            freeze(&module, at, step, frozen);
    }
    struct vb_reflection again = {0};
    ok = ok && vb_atomics_find_features(&module, needs->features, error);
    ok = ok && (!needs->shared_bytes || vb_reflect(&again, frozen, step->code.size, step->entry, error));
    needs->shared_bytes = again.shared_bytes;
    vb_reflection_free(&again);
    vb_module_free(&module);
    free(frozen);
    return ok;
}

static bool has_constant(const struct vb_reflection *module, const struct vb_shader_job_step *step,
                         uint32_t id) {
    bool found = false;
    for (size_t i = 0; i < module->constant_count; i++)
        found |= module->constants[i].id == id;
    for (size_t i = 0; i < step->constant_count; i++)
        found |= step->constants[i].id == id;
    return found;
}

static bool add_module(struct vb_needs *needs, const struct vb_reflection *module, struct vb_error *error) {
    uint32_t minor = module->version >> 8 & 0xff;
    add(needs, minor == 4 ? VB_SPIRV_1_4 : minor == 5 ? VB_SPIRV_1_5 : minor > 5 ? VB_SPIRV_1_6 : NOTHING);
    bool ok = true;
    // The extensions first, because they always have names.
    for (size_t i = 0; ok && i < module->extension_count; i++)
        ok = add_extension(needs, module->extensions[i], error);
    for (size_t i = 0; ok && i < module->capability_count; i++)
        ok = add_capability(needs, module->capabilities[i], error);
    return ok || vb_fail(error, VB_ERR_USAGE, "it needs %s, which vkbench cannot enable", error->message);
}

bool vb_needs_find(struct vb_needs *needs, const struct vb_shader_job_step *step, struct vb_error *error) {
    struct vb_reflection module = {0};
    *needs = (struct vb_needs){.free_id = 1999};
    bool ok = vb_reflect(&module, step->code.data, step->code.size, step->entry, error) &&
              add_module(needs, &module, error);
    if (ok) {
        needs->shared_bytes = module.shared_bytes;
        needs->features[VB_DEVICE_ADDRESS] |= step->address_count > 0;
        needs->features[VB_SUBGROUP_SIZE_CONTROL] |= step->subgroup_size > 0;
        while (has_constant(&module, step, needs->free_id))
            needs->free_id++;
        ok = scan(needs, step, error);
    }
    vb_reflection_free(&module);
    return ok || vb_fail(error, error->code, "%s: %s", step->name, error->message);
}
