// Finds the operation, the place and the width of each atomic instruction.
#include "spirv/parts.h"

#include <stdlib.h>

// An id whose value is a pointer, and the id of its type.
struct pointer_id {
    uint32_t id, type;
};

struct pointer_list {
    struct pointer_id *list;
    size_t count;
};

static int by_id(const void *left, const void *right) {
    const struct pointer_id *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

// Returns the module's pointers sorted by id. The caller frees the list.
static struct pointer_list list_pointers(struct vb_module *module) {
    struct pointer_list pointers = {0};
    bool in_functions = false;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        // In a function or a variable, a type in word 1 is the result's type, and word 2 is the result's id.
        in_functions |= at.op == SpvOpFunction;
        if (!in_functions && at.op != SpvOpVariable)
            continue;
        if (vb_module_definition(module, vb_operand(at, 1)).op != SpvOpTypePointer)
            continue;
        struct pointer_id *added = VB_APPEND(pointers.list, pointers.count, module->error);
        if (added)
            *added = (struct pointer_id){vb_operand(at, 2), vb_operand(at, 1)};
    }
    if (pointers.list)
        qsort(pointers.list, pointers.count, sizeof *pointers.list, by_id);
    return pointers;
}

static bool is_atomic(uint32_t op) {
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFMinEXT ||
           op == SpvOpAtomicFMaxEXT || op == SpvOpAtomicFAddEXT;
}

static enum vb_atomic_op op_of(uint32_t op, struct vb_instruction type) {
    if (type.op != SpvOpTypeFloat)
        return VB_ANY_INTEGER;
    if (op == SpvOpAtomicFAddEXT)
        return VB_FLOAT_ADD;
    return op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT ? VB_FLOAT_MIN_MAX : VB_FLOAT_EXCHANGE;
}

static enum vb_atomic_place place_of(uint32_t storage_class) {
    if (storage_class == SpvStorageClassWorkgroup)
        return VB_IN_SHARED;
    return storage_class == SpvStorageClassImage ? VB_IN_IMAGE : VB_IN_BUFFER;
}

void vb_atomics_reflect(struct vb_module *module, struct vb_reflection *reflection) {
    struct pointer_list pointers = list_pointers(module);
    for (struct vb_instruction at = {0}; pointers.list && vb_module_next(module, &at);) {
        struct pointer_id wanted = {vb_operand(at, at.op == SpvOpAtomicStore ? 1 : 3)};
        const struct pointer_id *pointer =
            is_atomic(at.op) ? bsearch(&wanted, pointers.list, pointers.count, sizeof wanted, by_id) : NULL;
        if (!pointer)
            continue;
        struct vb_instruction pointer_type = vb_module_definition(module, pointer->type);
        struct vb_instruction type = vb_module_definition(module, vb_operand(pointer_type, 3));
        uint32_t *widths = reflection->atomics[op_of(at.op, type)];
        widths[place_of(vb_operand(pointer_type, 2))] |= vb_operand(type, 2);
    }
    free(pointers.list);
}
