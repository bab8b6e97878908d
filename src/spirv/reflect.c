#include "spirv/parts.h"

#include <stdlib.h>

// This limit applies separately to capabilities, extensions and specialization constants.
enum { MAX_LISTED = 4096 };

static void *grow(struct vb_module *module, void *array, size_t count, size_t size, const char *what) {
    if (count >= MAX_LISTED) {
        vb_error_set(module->error, VB_ERR_USAGE, "the shader has more than %d %s", MAX_LISTED, what);
        return NULL;
    }
    void *grown = vb_grow(array, count, size);
    if (!grown)
        vb_error_memory(module->error);
    return grown;
}

static bool add_capability(struct vb_module *module, struct vb_instruction at, struct vb_reflection *to) {
    void *list =
        grow(module, to->capabilities, to->capability_count, sizeof *to->capabilities, "capabilities");
    if (!list)
        return false;
    to->capabilities = list;
    to->capabilities[to->capability_count++] = vb_operand(at, 1);
    return true;
}

static bool add_extension(struct vb_module *module, struct vb_instruction at, struct vb_reflection *to) {
    void *list = grow(module, to->extensions, to->extension_count, sizeof *to->extensions, "extensions");
    if (!list)
        return false;
    to->extensions = list;
    vb_instruction_string(at, 1, to->extensions[to->extension_count++]);
    return true;
}

static bool add_constant(struct vb_module *module, struct vb_instruction at, struct vb_reflection *to) {
    struct vb_spec_constant constant = {0};
    struct vb_constant value;
    uint32_t id = vb_operand(at, 2);
    if (!vb_module_decoration(module, id, VB_WHOLE, SpvDecorationSpecId, &constant.id))
        return true;
    if (constant.id == VB_NO_SPEC_ID)
        return vb_fail(module->error, VB_ERR_USAGE,
                       "a specialization constant has the id %u, which is reserved", constant.id);
    if (!vb_constant_evaluate(module, id, &value))
        return false;
    void *list = grow(module, to->constants, to->constant_count, sizeof constant, "specialization constants");
    if (!list)
        return false;
    vb_module_name(module, id, VB_WHOLE, constant.name);
    constant.type = vb_type_scalar(vb_module_definition(module, vb_operand(at, 1)));
    constant.bits = value.bits;
    to->constants = list;
    to->constants[to->constant_count++] = constant;
    return true;
}

bool vb_reflect(struct vb_reflection *reflection, const uint32_t *code, size_t size, const char *entry,
                struct vb_error *error) {
    *reflection = (struct vb_reflection){0};
    struct vb_module module;
    bool ok = vb_module_open(&module, code, size, error);
    ok = ok && vb_entry_reflect(&module, entry, reflection);
    ok = ok && vb_variables_reflect(&module, reflection);
    if (ok)
        reflection->version = code[1];
    for (struct vb_instruction at = {0}; ok && vb_module_next(&module, &at);) {
        if (at.op == SpvOpCapability)
            ok = add_capability(&module, at, reflection);
        else if (at.op == SpvOpExtension)
            ok = add_extension(&module, at, reflection);
        else if (at.op >= SpvOpSpecConstantTrue && at.op <= SpvOpSpecConstant)
            ok = add_constant(&module, at, reflection);
    }
    vb_module_free(&module);
    return ok;
}

void vb_reflection_free(struct vb_reflection *reflection) {
    for (size_t i = 0; i < reflection->binding_count; i++)
        vb_members_free(reflection->bindings[i].members, reflection->bindings[i].member_count);
    vb_members_free(reflection->push, reflection->push_count);
    free(reflection->bindings);
    free(reflection->constants);
    free(reflection->capabilities);
    free(reflection->extensions);
    *reflection = (struct vb_reflection){0};
}
