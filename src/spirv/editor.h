// Rewrites a SPIR-V module: copies its instructions, and adds declarations and code among them. Like the
// reflector, it reports failure with vb_module_fail, and is safe to use after one.
#pragma once

#include "base/text.h"
#include "spirv/module.h"

// The new module is these parts, in this order.
enum vb_module_part { VB_PART_PREAMBLE, VB_PART_DECORATIONS, VB_PART_GLOBALS, VB_PART_CODE, VB_MODULE_PARTS };

struct vb_editor {
    struct vb_module module; // the original
    struct vb_text parts[VB_MODULE_PARTS];
    uint32_t next_id;
    uint32_t bool_type, uint_type; // set by vb_editor_declare_basics
};

// The operands of an instruction, after its opcode.
struct vb_operands {
    const uint32_t *list;
    size_t count;
};

#define VB_OPERANDS(...)                                                                                     \
    ((struct vb_operands){(uint32_t[]){__VA_ARGS__}, VB_COUNT(((uint32_t[]){__VA_ARGS__}))})

// Free the editor even if this fails.
bool vb_editor_open(struct vb_editor *editor, struct vb_reflect_params params, struct vb_error *error);
void vb_editor_free(struct vb_editor *editor);

// Appends the header and the parts to `code`.
void vb_editor_finish(struct vb_editor *editor, struct vb_text *code);

// Returns the part to which an instruction belongs, given that of the instruction before it.
enum vb_module_part vb_editor_part_of(struct vb_instruction instruction, enum vb_module_part previous);

// These append an instruction to a part. The last one makes a new result id, and returns it.
void vb_editor_copy(struct vb_editor *editor, enum vb_module_part part, struct vb_instruction instruction);
void vb_editor_add(struct vb_editor *editor, enum vb_module_part part, uint32_t op,
                   struct vb_operands operands);
uint32_t vb_editor_result(struct vb_editor *editor, enum vb_module_part part, uint32_t op, uint32_t type,
                          struct vb_operands operands);

// These append to the code: an instruction without a result, and one with a result of the given type.
#define vb_emit(editor, op, ...) vb_editor_add(editor, VB_PART_CODE, op, VB_OPERANDS(__VA_ARGS__))
#define vb_emit_value(editor, op, type, ...)                                                                 \
    vb_editor_result(editor, VB_PART_CODE, op, type, VB_OPERANDS(__VA_ARGS__))

// The functions below add globals, so call them only after the original's globals have been copied.

// Returns a type. SPIR-V allows most types to be declared only once, so the original's is used if it has one.
// Structs and arrays are always new. Ask for each type once.
uint32_t vb_editor_type(struct vb_editor *editor, uint32_t op, struct vb_operands operands);
void vb_editor_declare_basics(struct vb_editor *editor);

// Returns a new 32-bit unsigned constant.
uint32_t vb_editor_uint(struct vb_editor *editor, uint32_t value);
