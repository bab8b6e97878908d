#include "spirv/parts.h"

#include <stdlib.h>

// This limit applies separately to capabilities, extensions and specialization constants.
enum { MAX_LISTED = 4096 };

static void add_constant(struct vb_module *module, struct vb_instruction at, struct vb_reflection *to) {
    uint32_t id = vb_operand(at, 2), spec_id = 0;
    if (!vb_module_decoration(module, id, VB_WHOLE, SpvDecorationSpecId, &spec_id))
        return;
    if (spec_id == VB_NO_SPEC_ID)
        vb_module_refuse(module, "a specialization constant has the id %u, which is reserved", spec_id);
    struct vb_spec_constant *constant = VB_APPEND(to->constants, to->constant_count, module->error);
    if (!constant)
        return;
    constant->id = spec_id;
    vb_module_name(module, id, VB_WHOLE, constant->name);
    constant->type = vb_type_scalar(vb_module_definition(module, vb_operand(at, 1)));
    constant->bits = vb_constant_evaluate(module, id, 0).u;
}

static void check_count(struct vb_module *module, size_t count, const char *what) {
    if (count > MAX_LISTED)
        vb_module_refuse(module, "the shader has more than %d %s", MAX_LISTED, what);
}

static void add_instruction(struct vb_module *module, struct vb_instruction at, struct vb_reflection *to) {
    if (at.op == SpvOpCapability) {
        uint32_t *capability = VB_APPEND(to->capabilities, to->capability_count, module->error);
        if (capability)
            *capability = vb_operand(at, 1);
        check_count(module, to->capability_count, "capabilities");
    } else if (at.op == SpvOpExtension) {
        char *name = VB_APPEND(to->extensions, to->extension_count, module->error);
        if (name)
            vb_instruction_string(at, 1, name);
        check_count(module, to->extension_count, "extensions");
    } else if (at.op >= SpvOpSpecConstantTrue && at.op <= SpvOpSpecConstant) {
        add_constant(module, at, to);
        check_count(module, to->constant_count, "specialization constants");
    } else if (at.op == SpvOpExecutionMode) {
        uint32_t float_mode = vb_operand(at, 2) - SpvExecutionModeDenormPreserve;
        if (float_mode < VB_FLOAT_MODES)
            to->float_modes[float_mode] |= vb_operand(at, 3);
    }
    to->loops |= at.op == SpvOpLoopMerge;
}

bool vb_reflect(struct vb_reflection *reflection, struct vb_reflect_params params, struct vb_error *error) {
    *reflection = (struct vb_reflection){0};
    struct vb_module module;
    if (vb_module_open(&module, params, error)) {
        reflection->version = module.code[1];
        vb_entry_reflect(&module, reflection);
        vb_variables_reflect(&module, reflection);
        vb_atomics_reflect(&module, reflection);
    }
    for (struct vb_instruction at = {0}; vb_module_next(&module, &at);)
        add_instruction(&module, at, reflection);
    free(module.facts);
    return !error->code;
}

static void free_members(struct vb_members members) {
    for (size_t i = 0; i < members.count; i++)
        free(members.list[i].offsets);
    free(members.list);
}

void vb_reflection_free(struct vb_reflection *reflection) {
    for (size_t i = 0; i < reflection->binding_count; i++)
        free_members(reflection->bindings[i].members);
    free_members(reflection->push);
    free(reflection->bindings);
    free(reflection->constants);
    free(reflection->capabilities);
    free(reflection->extensions);
    *reflection = (struct vb_reflection){0};
}

bool vb_has_capability(const struct vb_reflection *reflection, uint32_t capability) {
    for (size_t i = 0; i < reflection->capability_count; i++)
        if (reflection->capabilities[i] == capability)
            return true;
    return false;
}
