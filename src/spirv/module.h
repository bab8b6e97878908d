// An index of a SPIR-V module, for the reflection. Every look-up is safe on a damaged module.
#pragma once

#include "spirv/reflect.h"

// The numbers are those of the SPIR-V specification.
enum {
    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_EXTENSION = 10,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_VOID = 19,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLER = 26,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT_TRUE = 41,
    OP_CONSTANT_FALSE = 42,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_CONSTANT_NULL = 46,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_CONSTANT_COMPOSITE = 51,
    OP_SPEC_CONSTANT_OP = 52,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_GROUP_DECORATE = 74,
    OP_GROUP_MEMBER_DECORATE = 75,
    OP_EXECUTION_MODE_ID = 331,
    OP_TYPE_UNTYPED_POINTER = 4417,
    OP_UNTYPED_VARIABLE = 4418,
    OP_TYPE_ACCELERATION_STRUCTURE = 5341,
};

enum vb_decoration {
    DECORATION_SPEC_ID = 1,
    DECORATION_BLOCK = 2,
    DECORATION_BUFFER_BLOCK = 3,
    DECORATION_ROW_MAJOR = 4,
    DECORATION_ARRAY_STRIDE = 6,
    DECORATION_MATRIX_STRIDE = 7,
    DECORATION_BUILT_IN = 11,
    DECORATION_NON_WRITABLE = 24,
    DECORATION_BINDING = 33,
    DECORATION_DESCRIPTOR_SET = 34,
    DECORATION_OFFSET = 35,
};

enum {
    STORAGE_UNIFORM_CONSTANT = 0,
    STORAGE_INPUT = 1,
    STORAGE_UNIFORM = 2,
    STORAGE_WORKGROUP = 4,
    STORAGE_PRIVATE = 6,
    STORAGE_PUSH_CONSTANT = 9,
    STORAGE_ATOMIC_COUNTER = 10,
    STORAGE_BUFFER = 12,
    STORAGE_PHYSICAL_BUFFER = 5349,
};

// In place of a member's index: the object itself.
#define VB_WHOLE UINT32_MAX

// Zero is none.
struct vb_instruction {
    const uint32_t *words;
    uint32_t op, count;
};

// Word 0 is the opcode's. Beyond the end, 0, which is no id.
static inline uint32_t vb_operand(struct vb_instruction instruction, uint32_t word) {
    return word < instruction.count ? instruction.words[word] : 0;
}

struct vb_module {
    const uint32_t *code;
    size_t word_count;
    struct vb_fact *facts;
    size_t fact_count;
    uint32_t steps;        // spent on following references
    uint32_t scalar_count; // listed in members
    struct vb_error *error;
};

// Free the module even if this fails.
bool vb_module_open(struct vb_module *module, const uint32_t *code, size_t size, struct vb_error *error);
void vb_module_free(struct vb_module *module);

#define vb_module_damaged(module, ...)                                                                       \
    vb_fail((module)->error, VB_ERR_FILE, "the SPIR-V is damaged: " __VA_ARGS__)

// Whatever follows references calls this at each one, which bounds the time and the stack.
bool vb_module_step(struct vb_module *module, unsigned depth);

// Moves to the next instruction, or from none to the first. False at the end.
bool vb_module_next(const struct vb_module *module, struct vb_instruction *instruction);

// Of a type, a constant, a global variable or a function.
struct vb_instruction vb_module_definition(const struct vb_module *module, uint32_t id);

// `value` may be NULL, and is left alone if there is no such decoration.
bool vb_module_decoration(const struct vb_module *module, uint32_t id, uint32_t member,
                          enum vb_decoration decoration, uint32_t *value);

// Empty if it has none.
void vb_module_name(const struct vb_module *module, uint32_t id, uint32_t member,
                    char name[VB_SPIRV_NAME_SIZE]);

// The string that starts at `word`, made printable. False if it had to be cut.
bool vb_instruction_string(struct vb_instruction instruction, uint32_t word, char text[VB_SPIRV_NAME_SIZE]);

// Marks a definition as used. Returns it, or none if it was marked before.
struct vb_instruction vb_module_mark(struct vb_module *module, uint32_t id);
bool vb_module_is_marked(const struct vb_module *module, uint32_t id);
