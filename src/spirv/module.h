// An index of a SPIR-V module's definitions, names, decorations and atomics. Look-ups are safe on a damaged
// module.
#pragma once

#include "spirv/reflect.h"

// Pass this in place of a member's index, to mean the object itself.
#define VB_WHOLE UINT32_MAX

// A zeroed struct means that there is no such instruction.
struct vb_instruction {
    const uint32_t *words;
    uint32_t op, count;
};

// Returns a word of the instruction, of which word 0 holds the opcode. Beyond the end it returns 0, which is
// never an id.
static inline uint32_t vb_operand(struct vb_instruction instruction, uint32_t word) {
    return word < instruction.count ? instruction.words[word] : 0;
}

struct vb_module {
    const uint32_t *code;
    size_t word_count;
    struct vb_fact *facts;
    size_t fact_count;
    uint32_t steps;        // how many references have been followed
    uint32_t scalar_count; // how many scalars have been listed in members
    // The first failure. After it, vb_module_step and vb_module_next return false, so a function may go on
    // with a zero in place of what it could not work out.
    struct vb_error *error;
    struct vb_reflect_params params;
    bool specializing; // specialization constants evaluate to the values in `params`, not to their defaults
};

// Checks and indexes the code, which the module borrows. Free its `facts` even if this fails.
bool vb_module_open(struct vb_module *module, struct vb_reflect_params params, struct vb_error *error);

#define vb_module_fail(module, ...) vb_error_set_first((module)->error, __VA_ARGS__)
#define vb_module_refuse(module, ...) vb_module_fail(module, VB_ERR_USAGE, __VA_ARGS__)
#define vb_module_damaged(module, ...)                                                                       \
    vb_module_fail(module, VB_ERR_FILE, "the SPIR-V is damaged: " __VA_ARGS__)

// Call this for each reference that you follow. It fails at limits that bound the time and the stack.
bool vb_module_step(struct vb_module *module, unsigned depth);

// Moves to the next instruction, or from a zeroed one to the first. Returns false at the end.
bool vb_module_next(const struct vb_module *module, struct vb_instruction *instruction);

// Returns the instruction that defines a type, a constant, a global variable or a function.
struct vb_instruction vb_module_definition(const struct vb_module *module, uint32_t id);

// Returns whether the decoration is present. `value` receives its operand. It may be NULL, and is left alone
// if there is no such decoration.
bool vb_module_decoration(const struct vb_module *module, uint32_t id, uint32_t member,
                          SpvDecoration decoration, uint32_t *value);

// Returns whether an atomic of this kind acts on the pointer. The index does not know the pointer's type, so
// atomics on integers are under VB_FLOAT_EXCHANGE.
bool vb_module_has_atomic(const struct vb_module *module, uint32_t pointer, enum vb_atomic_op op);

// Gives the debug name of an id or a member, or "" if it has none.
void vb_module_name(const struct vb_module *module, uint32_t id, uint32_t member,
                    char name[VB_SPIRV_NAME_SIZE]);

// Copies the string that starts at `word`, and makes it printable. Returns false if it had to be cut.
bool vb_instruction_string(struct vb_instruction instruction, uint32_t word, char text[VB_SPIRV_NAME_SIZE]);

// Marks a definition as used. Returns it, or a zeroed instruction if it was marked before.
struct vb_instruction vb_module_mark(struct vb_module *module, uint32_t id);
bool vb_module_is_marked(const struct vb_module *module, uint32_t id);
