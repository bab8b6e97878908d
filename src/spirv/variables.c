// The global variables: descriptors, push constants and shared memory.
#include "spirv/parts.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BINDINGS = 4096 };
// The words of an OpTypeImage.
enum {
    IMAGE_TYPE = 2,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT
};

struct variable {
    uint32_t id, storage, type;
    bool used;
};

static const char *const kind_names[] = {
    [VB_BINDING_STORAGE] = "a storage buffer",
    [VB_BINDING_UNIFORM] = "a uniform block",
    [VB_BINDING_STORAGE_IMAGE] = "a storage image",
    [VB_BINDING_SAMPLED_IMAGE] = "a sampled image",
    [VB_BINDING_COMBINED_IMAGE] = "an image with a sampler",
    [VB_BINDING_SAMPLER] = "a sampler",
};

// Moves `at` to the next global variable.
static bool next_variable(const struct vb_module *module, struct vb_instruction *at,
                          struct variable *variable) {
    while (vb_module_next(module, at)) {
        uint32_t id = vb_operand(*at, 2);
        if ((at->op != SpvOpVariable && at->op != SpvOpUntypedVariableKHR) ||
            vb_module_definition(module, id).words != at->words)
            continue;
        uint32_t type = vb_operand(*at, 4);
        if (at->op == SpvOpVariable)
            type = vb_operand(vb_module_definition(module, vb_operand(*at, 1)), 3);
        *variable = (struct variable){id, vb_operand(*at, 3), type, vb_module_is_marked(module, id)};
        return true;
    }
    return false;
}

static void name_variable(const struct vb_module *module, struct variable variable,
                          char name[VB_SPIRV_NAME_SIZE]) {
    vb_module_name(module, variable.id, VB_WHOLE, name);
    if (name[0])
        return;
    char block[VB_SPIRV_NAME_SIZE];
    vb_module_name(module, variable.type, VB_WHOLE, block);
    // DXC gives blocks names such as "type.ConstantBuffer.Params".
    vb_format(name, VB_SPIRV_NAME_SIZE, "%s",
              strstr(block, "type.") == block ? strrchr(block, '.') + 1 : block);
}

// Returns NULL if vkbench can bind the image, and otherwise what it is, for the message.
static const char *classify_image(const struct vb_module *module, struct vb_instruction image,
                                  struct vb_binding *binding) {
    static const char *const dimensions[] = {
        [SpvDim1D] = "a 1D image",         [SpvDim3D] = "a 3D image",
        [SpvDimCube] = "a cube image",     [SpvDimRect] = "a rectangle image",
        [SpvDimBuffer] = "a texel buffer", [SpvDimSubpassData] = "an input attachment",
    };
    uint32_t dimension = vb_operand(image, IMAGE_DIM);
    if (image.op != SpvOpTypeImage || dimension >= VB_COUNT(dimensions))
        return "an image of an unknown kind";
    binding->element = vb_type_scalar(vb_module_definition(module, vb_operand(image, IMAGE_TYPE)));
    binding->format = vb_operand(image, IMAGE_FORMAT);
    if (dimensions[dimension])
        return dimensions[dimension];
    if (vb_operand(image, IMAGE_ARRAYED))
        return "an array image";
    if (vb_operand(image, IMAGE_MULTISAMPLED))
        return "a multisample image";
    return vb_operand(image, IMAGE_DEPTH) == 1 ? "a depth image" : NULL; // DXC writes 2, for unknown
}

// Sets the binding's kind. Returns NULL if vkbench can bind the variable, and otherwise what it is.
static const char *classify(const struct vb_module *module, struct variable variable,
                            struct vb_binding *binding) {
    struct vb_instruction type = vb_module_definition(module, variable.type);
    if (variable.storage == SpvStorageClassAtomicCounter)
        return "an OpenGL atomic counter";
    if (variable.storage != SpvStorageClassUniformConstant && variable.storage != SpvStorageClassUniform &&
        variable.storage != SpvStorageClassStorageBuffer)
        return "in a storage class other than those of Vulkan's compute shaders";
    if (type.op == SpvOpTypeArray || type.op == SpvOpTypeRuntimeArray)
        return "an array of descriptors";
    if (variable.storage != SpvStorageClassUniformConstant) {
        bool storage = variable.storage == SpvStorageClassStorageBuffer ||
                       vb_module_decoration(module, variable.type, VB_WHOLE, SpvDecorationBufferBlock, NULL);
        binding->kind = storage ? VB_BINDING_STORAGE : VB_BINDING_UNIFORM;
        return type.op == SpvOpTypeStruct ? NULL : "a buffer without a block";
    }
    switch (type.op) {
    case SpvOpTypeSampler:
        binding->kind = VB_BINDING_SAMPLER;
        return NULL;
    case SpvOpTypeImage:
        binding->kind =
            vb_operand(type, IMAGE_SAMPLED) == 2 ? VB_BINDING_STORAGE_IMAGE : VB_BINDING_SAMPLED_IMAGE;
        return classify_image(module, type, binding);
    case SpvOpTypeSampledImage:
        binding->kind = VB_BINDING_COMBINED_IMAGE;
        return classify_image(module, vb_module_definition(module, vb_operand(type, 2)), binding);
    case SpvOpTypeAccelerationStructureKHR:
        return "an acceleration structure";
    default:
        return type.words ? "a uniform outside a block" : "a descriptor of an unknown type";
    }
}

static bool is_writable(const struct vb_module *module, struct variable variable, enum vb_binding_kind kind) {
    if (vb_module_decoration(module, variable.id, VB_WHOLE, SpvDecorationNonWritable, NULL))
        return false;
    uint32_t words = kind == VB_BINDING_STORAGE ? vb_module_definition(module, variable.type).count : 0;
    for (uint32_t i = 0; 2 + i < words; i++)
        if (!vb_module_decoration(module, variable.type, i, SpvDecorationNonWritable, NULL))
            return true;
    return kind == VB_BINDING_STORAGE_IMAGE;
}

static bool is_for_sampling(enum vb_binding_kind kind) {
    return kind == VB_BINDING_SAMPLED_IMAGE || kind == VB_BINDING_COMBINED_IMAGE ||
           kind == VB_BINDING_SAMPLER;
}

static bool merge(struct vb_module *module, struct vb_binding *into, const struct vb_binding *alias) {
    bool clash = into->kind != alias->kind && !(is_for_sampling(into->kind) && is_for_sampling(alias->kind));
    if (clash && into->used)
        return vb_fail(module->error, VB_ERR_USAGE,
                       "binding %u.%u is both %s (%s) and %s (%s); give each a binding of its own", into->set,
                       into->binding, kind_names[into->kind], into->name[0] ? into->name : "unnamed",
                       kind_names[alias->kind], alias->name[0] ? alias->name : "unnamed");
    if (clash)
        return true;
    if (into->kind == VB_BINDING_SAMPLER || !into->name[0])
        VB_COPY(into->name, alias->name);
    if (into->kind == VB_BINDING_SAMPLER)
        into->element = alias->element;
    else if (alias->kind != VB_BINDING_SAMPLER && into->element != alias->element)
        into->element = VB_SCALAR_NONE;
    // HLSL has no combined type: a texture and a sampler share the binding.
    if (into->kind != alias->kind)
        into->kind = VB_BINDING_COMBINED_IMAGE;
    into->written |= alias->written;
    into->least_size = VB_MAX(into->least_size, alias->least_size);
    into->stride = VB_MAX(into->stride, alias->stride);
    into->format = into->format ? into->format : alias->format;
    return true;
}

static bool add_descriptor(struct vb_module *module, struct variable variable,
                           struct vb_reflection *reflection) {
    struct vb_binding found = {.used = variable.used};
    name_variable(module, variable, found.name);
    vb_module_decoration(module, variable.id, VB_WHOLE, SpvDecorationDescriptorSet, &found.set);
    bool bound = vb_module_decoration(module, variable.id, VB_WHOLE, SpvDecorationBinding, &found.binding);
    const char *refused = classify(module, variable, &found), *name = found.name[0] ? found.name : "unnamed";
    if (!variable.used && (refused || !bound))
        return true;
    if (!bound)
        return vb_fail(module->error, VB_ERR_USAGE, "a variable (%s) is %s, and has no binding", name,
                       refused ? refused : kind_names[found.kind]);
    if (refused)
        return vb_fail(module->error, VB_ERR_USAGE, "binding %u.%u (%s) is %s, which vkbench cannot bind",
                       found.set, found.binding, name, refused);
    if (found.kind == VB_BINDING_STORAGE || found.kind == VB_BINDING_UNIFORM) {
        struct vb_extent extent;
        if (!vb_type_measure(module, variable.type, &extent))
            return false;
        found.least_size = extent.size;
        found.stride = extent.stride;
        found.element = extent.element;
    }
    found.written = is_writable(module, variable, found.kind);

    size_t index = 0;
    while (index < reflection->binding_count && (reflection->bindings[index].set != found.set ||
                                                 reflection->bindings[index].binding != found.binding))
        index++;
    if (index == reflection->binding_count) {
        struct vb_binding *bindings = vb_grow(reflection->bindings, index, sizeof *bindings);
        if (!bindings)
            return vb_fail_memory(module->error);
        reflection->bindings = bindings;
        bindings[reflection->binding_count++] = found;
    } else if (reflection->bindings[index].used != found.used) {
        return true; // the unused alias may belong to another entry point
    } else if (!merge(module, &reflection->bindings[index], &found)) {
        return false;
    }
    struct vb_binding *binding = &reflection->bindings[index];
    if (binding->kind != VB_BINDING_UNIFORM || found.kind != VB_BINDING_UNIFORM)
        return true;
    return vb_type_list_members(module, variable.type, &binding->members, &binding->member_count);
}

static bool add_push(struct vb_module *module, struct variable variable, struct vb_reflection *reflection) {
    if (reflection->push_size)
        return !variable.used ||
               vb_fail(module->error, VB_ERR_USAGE, "the entry point uses two blocks of push constants");
    struct vb_extent extent;
    if (!vb_type_measure(module, variable.type, &extent) ||
        !vb_type_list_members(module, variable.type, &reflection->push, &reflection->push_count))
        return false;
    if (extent.size > INT32_MAX)
        return vb_module_damaged(module, "its push constants take %s", vb_show_bytes(extent.size).text);
    reflection->push_size = (uint32_t)vb_div_up(extent.size, 4) * 4; // Vulkan pushes whole words
    return true;
}

static bool add_shared(struct vb_module *module, struct variable variable, struct vb_reflection *reflection) {
    struct vb_extent extent;
    if (!vb_type_measure(module, variable.type, &extent))
        return false;
    // Explicitly laid out blocks of shared memory alias one another.
    uint64_t *total = &reflection->shared_bytes;
    if (vb_module_decoration(module, variable.type, VB_WHOLE, SpvDecorationBlock, NULL))
        *total = VB_MAX(*total, extent.packed);
    else
        *total += VB_MIN(extent.packed, UINT64_MAX - *total);
    return true;
}

static int compare_bindings(const void *left, const void *right) {
    const struct vb_binding *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

static bool add_variables(struct vb_module *module, bool used, struct vb_reflection *reflection) {
    size_t entries = 0, descriptors = 0;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);)
        entries += at.op == SpvOpEntryPoint;
    struct variable variable;
    bool ok = true;
    for (struct vb_instruction at = {0}; ok && next_variable(module, &at, &variable);) {
        if (variable.storage == SpvStorageClassInput || variable.storage == SpvStorageClassPrivate ||
            variable.used != used)
            continue;
        if (variable.storage == SpvStorageClassWorkgroup) {
            if (used)
                ok = add_shared(module, variable, reflection);
        } else if (variable.storage == SpvStorageClassPushConstant) {
            // An unused block still takes values, since one variant may ignore what another needs.
            if (used || entries <= 1)
                ok = add_push(module, variable, reflection);
        } else if (++descriptors > MAX_BINDINGS) {
            ok = vb_fail(module->error, VB_ERR_USAGE, "the shader has more than %d bindings", MAX_BINDINGS);
        } else {
            ok = add_descriptor(module, variable, reflection);
        }
    }
    return ok;
}

bool vb_variables_reflect(struct vb_module *module, struct vb_reflection *reflection) {
    if (!add_variables(module, true, reflection) || !add_variables(module, false, reflection))
        return false;
    if (reflection->bindings)
        qsort(reflection->bindings, reflection->binding_count, sizeof *reflection->bindings,
              compare_bindings);
    return true;
}
