// Finds the operation, the place and the width of each atomic instruction.
#include "spirv/parts.h"

static enum vb_atomic_place place_of(uint32_t storage_class) {
    if (storage_class == SpvStorageClassWorkgroup)
        return VB_IN_SHARED;
    return storage_class == SpvStorageClassImage ? VB_IN_IMAGE : VB_IN_BUFFER;
}

void vb_atomics_reflect(struct vb_module *module, struct vb_reflection *reflection) {
    bool in_functions = false;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        // In a function or a variable, a type in word 1 is the result's type, and word 2 is the result's id.
        in_functions |= at.op == SpvOpFunction;
        if (!in_functions && at.op != SpvOpVariable)
            continue;
        struct vb_instruction pointer_type = vb_module_definition(module, vb_operand(at, 1));
        if (pointer_type.op != SpvOpTypePointer)
            continue;
        struct vb_instruction type = vb_module_definition(module, vb_operand(pointer_type, 3));
        enum vb_atomic_place place = place_of(vb_operand(pointer_type, 2));
        for (enum vb_atomic_op op = VB_FLOAT_EXCHANGE; op < VB_ATOMIC_OPS; op++)
            if (vb_module_has_atomic(module, vb_operand(at, 2), op))
                reflection->atomics[type.op == SpvOpTypeFloat ? op : VB_ANY_INTEGER][place] |=
                    vb_operand(type, 2);
    }
}
