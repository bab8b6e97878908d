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

static const char *const type_names[] = {
    [VB_DESCRIPTOR_STORAGE_BUFFER] = "a storage buffer",
    [VB_DESCRIPTOR_UNIFORM_BUFFER] = "a uniform block",
    [VB_DESCRIPTOR_STORAGE_IMAGE] = "a storage image",
    [VB_DESCRIPTOR_SAMPLED_IMAGE] = "a sampled image",
    [VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "an image with a sampler",
    [VB_DESCRIPTOR_SAMPLER] = "a sampler",
    [VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "a uniform texel buffer",
    [VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "a storage texel buffer",
};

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
        [SpvDim1D] = "a 1D image",
        [SpvDimRect] = "a rectangle image",
        [SpvDimSubpassData] = "an input attachment",
    };
    uint32_t dimension = vb_operand(image, IMAGE_DIM);
    if (image.op != SpvOpTypeImage || dimension >= VB_COUNT(dimensions))
        return "an image of an unknown kind";
    binding->element = vb_type_scalar(vb_module_definition(module, vb_operand(image, IMAGE_TYPE)));
    binding->format = vb_operand(image, IMAGE_FORMAT);
    if (dimensions[dimension])
        return dimensions[dimension];
    if (dimension == SpvDimBuffer)
        binding->type = binding->type == VB_DESCRIPTOR_STORAGE_IMAGE ? VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER
                                                                     : VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    else if (dimension != SpvDim2D)
        binding->view = dimension == SpvDim3D ? VB_VIEW_3D : VB_VIEW_CUBE;
    if (vb_operand(image, IMAGE_ARRAYED)) {
        if (dimension != SpvDim2D)
            return "an array image that is not 2D";
        binding->view = VB_VIEW_2D_ARRAY;
    }
    if (vb_operand(image, IMAGE_MULTISAMPLED))
        return "a multisample image";
    return vb_operand(image, IMAGE_DEPTH) == 1 ? "a depth image" : NULL; // DXC writes 2, for unknown
}

// Sets the binding's type. Returns NULL if vkbench can bind the variable, and otherwise what it is.
static const char *classify(const struct vb_module *module, struct variable variable,
                            struct vb_binding *binding) {
    struct vb_instruction type = vb_module_definition(module, variable.type);
    if (variable.storage == SpvStorageClassAtomicCounter)
        return "an OpenGL atomic counter";
    if (variable.storage != SpvStorageClassUniformConstant && variable.storage != SpvStorageClassUniform &&
        variable.storage != SpvStorageClassStorageBuffer)
        return "in a storage class other than those of Vulkan's compute shaders";
    if (type.op == SpvOpTypeArray || type.op == SpvOpTypeRuntimeArray)
        return "an array of arrays of descriptors";
    if (variable.storage != SpvStorageClassUniformConstant) {
        bool storage = variable.storage == SpvStorageClassStorageBuffer ||
                       vb_module_decoration(module, variable.type, VB_WHOLE, SpvDecorationBufferBlock, NULL);
        binding->type = storage ? VB_DESCRIPTOR_STORAGE_BUFFER : VB_DESCRIPTOR_UNIFORM_BUFFER;
        return type.op == SpvOpTypeStruct ? NULL : "a buffer without a block";
    }
    switch (type.op) {
    case SpvOpTypeSampler:
        binding->type = VB_DESCRIPTOR_SAMPLER;
        return NULL;
    case SpvOpTypeImage:
        binding->type =
            vb_operand(type, IMAGE_SAMPLED) == 2 ? VB_DESCRIPTOR_STORAGE_IMAGE : VB_DESCRIPTOR_SAMPLED_IMAGE;
        return classify_image(module, type, binding);
    case SpvOpTypeSampledImage:
        binding->type = VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
        return classify_image(module, vb_module_definition(module, vb_operand(type, 2)), binding);
    case SpvOpTypeAccelerationStructureKHR:
        return "an acceleration structure";
    default:
        return type.words ? "a uniform outside a block" : "a descriptor of an unknown type";
    }
}

static bool is_writable(const struct vb_module *module, struct variable variable,
                        enum vb_descriptor_type type) {
    if (vb_module_decoration(module, variable.id, VB_WHOLE, SpvDecorationNonWritable, NULL))
        return false;
    uint32_t words =
        type == VB_DESCRIPTOR_STORAGE_BUFFER ? vb_module_definition(module, variable.type).count : 0;
    for (uint32_t i = 0; 2 + i < words; i++)
        if (!vb_module_decoration(module, variable.type, i, SpvDecorationNonWritable, NULL))
            return true;
    return type == VB_DESCRIPTOR_STORAGE_IMAGE || type == VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER;
}

static bool is_for_sampling(enum vb_descriptor_type type) {
    return type == VB_DESCRIPTOR_SAMPLED_IMAGE || type == VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER ||
           type == VB_DESCRIPTOR_SAMPLER;
}

static void merge(struct vb_module *module, struct vb_binding *into, const struct vb_binding *alias) {
    bool clash = into->type != alias->type && !(is_for_sampling(into->type) && is_for_sampling(alias->type));
    if (clash && into->used)
        vb_module_refuse(module, "binding %u.%u is both %s (%s) and %s (%s); give each a binding of its own",
                         into->set, into->binding, type_names[into->type],
                         into->name[0] ? into->name : "unnamed", type_names[alias->type],
                         alias->name[0] ? alias->name : "unnamed");
    if (clash)
        return;
    if (into->type == VB_DESCRIPTOR_SAMPLER)
        into->view = alias->view;
    else if (alias->type != VB_DESCRIPTOR_SAMPLER && into->view != alias->view && into->used)
        vb_module_refuse(module, "binding %u.%u is two kinds of image; give each a binding of its own",
                         into->set, into->binding);
    into->is_array |= alias->is_array;
    into->count_is_specialized |= alias->count_is_specialized;
    into->count = into->count && alias->count ? VB_MAX(into->count, alias->count) : 0;
    if (into->type == VB_DESCRIPTOR_SAMPLER || !into->name[0])
        VB_COPY(into->name, alias->name);
    if (into->type == VB_DESCRIPTOR_SAMPLER)
        into->element = alias->element;
    else if (alias->type != VB_DESCRIPTOR_SAMPLER && into->element != alias->element)
        into->element = VB_SCALAR_NONE;
    // HLSL has no combined type: a texture and a sampler share the binding.
    if (into->type != alias->type)
        into->type = VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    into->written |= alias->written;
    into->least_size = VB_MAX(into->least_size, alias->least_size);
    into->stride = VB_MAX(into->stride, alias->stride);
    into->format = into->format ? into->format : alias->format;
}

// Returns the reflection's entry for `found`, which is new or merged. Returns NULL if it is left out.
static struct vb_binding *add_binding(struct vb_module *module, const struct vb_binding *found,
                                      struct vb_reflection *to) {
    for (size_t i = 0; i < to->binding_count; i++) {
        struct vb_binding *binding = &to->bindings[i];
        if (binding->set != found->set || binding->binding != found->binding)
            continue;
        if (binding->used != found->used)
            return NULL; // the unused alias may belong to another entry point
        merge(module, binding, found);
        return binding;
    }
    struct vb_binding *binding = VB_APPEND(to->bindings, to->binding_count, module->error);
    if (binding)
        *binding = *found;
    return binding;
}

// Counts the variable's descriptors, and returns the type of one of them.
static uint32_t count_descriptors(struct vb_module *module, struct variable variable,
                                  struct vb_binding *binding) {
    struct vb_instruction type = vb_module_definition(module, variable.type);
    binding->is_array = type.op == SpvOpTypeArray || type.op == SpvOpTypeRuntimeArray;
    binding->count = !binding->is_array;
    if (type.op == SpvOpTypeArray) {
        module->specializing = true;
        struct vb_constant length = vb_constant_evaluate(module, vb_operand(type, 3), 0);
        module->specializing = false;
        if (!length.u && variable.used)
            vb_module_refuse(module, "an array of descriptors has a length of 0");
        binding->count = (uint32_t)VB_MIN(length.u, UINT32_MAX);
        binding->count_is_specialized = length.specialized;
    }
    return binding->is_array ? vb_operand(type, 2) : variable.type;
}

static void add_descriptor(struct vb_module *module, struct variable variable,
                           struct vb_reflection *reflection) {
    struct vb_binding found = {.used = variable.used};
    variable.type = count_descriptors(module, variable, &found);
    name_variable(module, variable, found.name);
    vb_module_decoration(module, variable.id, VB_WHOLE, SpvDecorationDescriptorSet, &found.set);
    bool bound = vb_module_decoration(module, variable.id, VB_WHOLE, SpvDecorationBinding, &found.binding);
    const char *refused = classify(module, variable, &found), *name = found.name[0] ? found.name : "unnamed";
    if (!variable.used && (refused || !bound))
        return;
    if (!bound)
        vb_module_refuse(module, "a variable (%s) is %s, and has no binding", name,
                         refused ? refused : type_names[found.type]);
    if (refused)
        vb_module_refuse(module, "binding %u.%u (%s) is %s, which vkbench cannot bind", found.set,
                         found.binding, name, refused);
    if (found.type == VB_DESCRIPTOR_STORAGE_BUFFER || found.type == VB_DESCRIPTOR_UNIFORM_BUFFER) {
        struct vb_extent extent = vb_type_measure(module, variable.type);
        found.least_size = extent.size;
        found.stride = extent.stride;
        found.element = extent.element;
    }
    found.written = is_writable(module, variable, found.type);
    struct vb_binding *binding = add_binding(module, &found, reflection);
    if (binding && !binding->is_array && binding->type == found.type &&
        found.type == VB_DESCRIPTOR_UNIFORM_BUFFER)
        vb_type_list_members(module, variable.type, &binding->members);
}

static void add_push(struct vb_module *module, struct variable variable, struct vb_reflection *reflection) {
    if (reflection->push_size && variable.used)
        vb_module_refuse(module, "the entry point uses two blocks of push constants");
    if (reflection->push_size)
        return;
    uint64_t size = vb_type_measure(module, variable.type).size;
    vb_type_list_members(module, variable.type, &reflection->push);
    if (size > INT32_MAX)
        vb_module_damaged(module, "its push constants take %s", vb_show_bytes(size).text);
    reflection->push_size = (uint32_t)vb_div_up(size, 4) * 4; // Vulkan pushes whole words
}

static void add_shared(struct vb_module *module, struct variable variable, uint64_t *total) {
    module->specializing = true;
    uint64_t size = vb_type_measure(module, variable.type).packed;
    module->specializing = false;
    // Explicitly laid out blocks of shared memory alias one another.
    if (vb_module_decoration(module, variable.type, VB_WHOLE, SpvDecorationBlock, NULL))
        *total = VB_MAX(*total, size);
    else
        *total += VB_MIN(size, UINT64_MAX - *total);
}

static int compare_bindings(const void *left, const void *right) {
    const struct vb_binding *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

static void add_variables(struct vb_module *module, bool used, struct vb_reflection *reflection) {
    size_t entries = 0, descriptors = 0;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);)
        entries += at.op == SpvOpEntryPoint;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        uint32_t id = vb_operand(at, 2);
        bool is_variable = at.op == SpvOpVariable || at.op == SpvOpUntypedVariableKHR;
        // The index has no definition for a function's own variables.
        if (!is_variable || vb_module_definition(module, id).words != at.words)
            continue;
        struct variable variable = {id, vb_operand(at, 3), vb_operand(at, 4),
                                    vb_module_is_marked(module, id)};
        if (at.op == SpvOpVariable)
            variable.type = vb_operand(vb_module_definition(module, vb_operand(at, 1)), 3);
        if (variable.storage == SpvStorageClassInput || variable.storage == SpvStorageClassPrivate ||
            variable.used != used)
            continue;
        if (variable.storage == SpvStorageClassWorkgroup) {
            if (used)
                add_shared(module, variable, &reflection->shared_bytes);
        } else if (variable.storage == SpvStorageClassPushConstant) {
            // An unused block still takes values, since one variant may ignore what another needs.
            if (used || entries <= 1)
                add_push(module, variable, reflection);
        } else if (++descriptors > MAX_BINDINGS) {
            vb_module_refuse(module, "the shader has more than %d bindings", MAX_BINDINGS);
        } else {
            add_descriptor(module, variable, reflection);
        }
    }
}

void vb_variables_reflect(struct vb_module *module, struct vb_reflection *reflection) {
    // The variables that are used go first, so that an unused alias never takes their place.
    add_variables(module, true, reflection);
    add_variables(module, false, reflection);
    if (reflection->bindings)
        qsort(reflection->bindings, reflection->binding_count, sizeof *reflection->bindings,
              compare_bindings);
}
