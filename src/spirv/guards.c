#include "spirv/guards.h"

#include <stddef.h>

struct guard_writer {
    struct vb_editor *editor;
    uint32_t log, word_pointer; // the log, and the type of a pointer to one of its words
    uint32_t zero, scope;       // constants
};

static void decorate(struct vb_editor *editor, uint32_t id, SpvDecoration decoration, uint32_t value) {
    vb_editor_add(editor, VB_PART_DECORATIONS, SpvOpDecorate, VB_OPERANDS(id, decoration, value));
}

static void declare_log(struct guard_writer *writer, uint32_t binding) {
    struct vb_editor *editor = writer->editor;
    // Before SPIR-V 1.3, a storage buffer is a uniform with another decoration.
    bool is_old = editor->module.code[1] < 0x10300;
    uint32_t storage = is_old ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
    uint32_t words = vb_editor_type(editor, SpvOpTypeRuntimeArray, VB_OPERANDS(editor->uint_type));
    uint32_t block = vb_editor_type(editor, SpvOpTypeStruct, VB_OPERANDS(words));
    uint32_t pointer = vb_editor_type(editor, SpvOpTypePointer, VB_OPERANDS(storage, block));
    writer->word_pointer = vb_editor_type(editor, SpvOpTypePointer, VB_OPERANDS(storage, editor->uint_type));
    vb_editor_add(editor, VB_PART_GLOBALS, SpvOpVariable, VB_OPERANDS(pointer, writer->log, storage));
    decorate(editor, words, SpvDecorationArrayStride, sizeof(uint32_t));
    decorate(editor, writer->log, SpvDecorationDescriptorSet, 0);
    decorate(editor, writer->log, SpvDecorationBinding, binding);
    vb_editor_add(editor, VB_PART_DECORATIONS, SpvOpMemberDecorate,
                  VB_OPERANDS(block, 0, SpvDecorationOffset, 0));
    vb_editor_add(editor, VB_PART_DECORATIONS, SpvOpDecorate,
                  VB_OPERANDS(block, is_old ? SpvDecorationBufferBlock : SpvDecorationBlock));
}

// Under Vulkan's memory model, the scope of the device would need another feature.
static uint32_t widest_scope(const struct vb_module *module) {
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);)
        if (at.op == SpvOpMemoryModel && vb_operand(at, 2) == SpvMemoryModelVulkan)
            return SpvScopeQueueFamily;
    return SpvScopeDevice;
}

// Starts a function of a site, a value and a limit, which returns a value. `parameters` receives those three.
static uint32_t begin_function(struct vb_editor *editor, uint32_t value_type, uint32_t parameters[3]) {
    uint32_t uint_type = editor->uint_type;
    uint32_t type =
        vb_editor_type(editor, SpvOpTypeFunction, VB_OPERANDS(value_type, uint_type, value_type, uint_type));
    uint32_t function = vb_emit_value(editor, SpvOpFunction, value_type, SpvFunctionControlMaskNone, type);
    for (int i = 0; i < 3; i++)
        parameters[i] = vb_editor_result(editor, VB_PART_CODE, SpvOpFunctionParameter,
                                         i == 1 ? value_type : uint_type, (struct vb_operands){0});
    uint32_t label = editor->next_id++;
    vb_emit(editor, SpvOpLabel, label);
    return function;
}

// Raises one field of a site's entry to `value`.
static void log_field(const struct guard_writer *writer, uint32_t site, size_t offset, uint32_t value) {
    struct vb_editor *editor = writer->editor;
    uint32_t entry_words = vb_editor_uint(editor, sizeof(struct vb_bounds_entry) / sizeof(uint32_t));
    uint32_t first = vb_editor_uint(editor, (uint32_t)((VB_BOUNDS_ENTRIES_AT + offset) / sizeof(uint32_t)));
    uint32_t word = vb_emit_value(editor, SpvOpIMul, editor->uint_type, site, entry_words);
    word = vb_emit_value(editor, SpvOpIAdd, editor->uint_type, word, first);
    uint32_t pointer =
        vb_emit_value(editor, SpvOpAccessChain, writer->word_pointer, writer->log, writer->zero, word);
    vb_emit_value(editor, SpvOpAtomicUMax, editor->uint_type, pointer, writer->scope, writer->zero, value);
}

// Starts the code that runs unless `fits` holds, and logs the failure there. Returns the label after that
// code.
static uint32_t begin_failure(const struct guard_writer *writer, uint32_t site, uint32_t fits) {
    struct vb_editor *editor = writer->editor;
    uint32_t failure = editor->next_id++;
    uint32_t merge = editor->next_id++;
    vb_emit(editor, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    vb_emit(editor, SpvOpBranchConditional, fits, merge, failure);
    vb_emit(editor, SpvOpLabel, failure);
    log_field(writer, site, offsetof(struct vb_bounds_entry, failed), vb_editor_uint(editor, 1));
    return merge;
}

static void end_function(struct vb_editor *editor, uint32_t merge, uint32_t result) {
    vb_emit(editor, SpvOpBranch, merge);
    vb_emit(editor, SpvOpLabel, merge);
    vb_emit(editor, SpvOpReturnValue, result);
    vb_editor_add(editor, VB_PART_CODE, SpvOpFunctionEnd, (struct vb_operands){0});
}

static uint32_t add_check_index(const struct guard_writer *writer) {
    struct vb_editor *editor = writer->editor;
    uint32_t parameters[3];
    uint32_t function = begin_function(editor, editor->uint_type, parameters);
    uint32_t site = parameters[0], index = parameters[1], length = parameters[2];
    uint32_t fits = vb_emit_value(editor, SpvOpULessThan, editor->bool_type, index, length);
    uint32_t result = vb_emit_value(editor, SpvOpSelect, editor->uint_type, fits, index, writer->zero);
    uint32_t merge = begin_failure(writer, site, fits);
    log_field(writer, site, offsetof(struct vb_bounds_entry, index), index);
    log_field(writer, site, offsetof(struct vb_bounds_entry, length), length);
    end_function(editor, merge, result);
    return function;
}

// Addresses are handled as two halves, because the device may have no 64-bit integers.
static void load_address(const struct guard_writer *writer, uint32_t buffer, uint32_t halves[2]) {
    struct vb_editor *editor = writer->editor;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t word = vb_editor_uint(editor, VB_BOUNDS_ADDRESSES_AT / 4 + 2 * buffer + i);
        uint32_t pointer =
            vb_emit_value(editor, SpvOpAccessChain, writer->word_pointer, writer->log, writer->zero, word);
        halves[i] = vb_emit_value(editor, SpvOpLoad, editor->uint_type, pointer);
    }
}

// Returns the condition that `size` bytes at `address` are within one buffer.
static uint32_t is_within(const struct guard_writer *writer, const uint32_t address[2], uint32_t size,
                          uint32_t buffer, uint32_t buffer_size) {
    struct vb_editor *editor = writer->editor;
    uint32_t uint_type = editor->uint_type, bool_type = editor->bool_type;
    uint32_t base[2];
    load_address(writer, buffer, base);
    uint32_t offset = vb_emit_value(editor, SpvOpISub, uint_type, address[0], base[0]);
    uint32_t borrows = vb_emit_value(editor, SpvOpULessThan, bool_type, address[0], base[0]);
    uint32_t one = vb_editor_uint(editor, 1);
    uint32_t borrow = vb_emit_value(editor, SpvOpSelect, uint_type, borrows, one, writer->zero);
    uint32_t high = vb_emit_value(editor, SpvOpISub, uint_type, address[1], base[1]);
    uint32_t is_near = vb_emit_value(editor, SpvOpIEqual, bool_type, high, borrow);
    uint32_t end = vb_editor_uint(editor, buffer_size);
    uint32_t starts = vb_emit_value(editor, SpvOpULessThan, bool_type, offset, end);
    uint32_t room = vb_emit_value(editor, SpvOpISub, uint_type, end, offset);
    uint32_t ends = vb_emit_value(editor, SpvOpULessThanEqual, bool_type, size, room);
    uint32_t fits = vb_emit_value(editor, SpvOpLogicalAnd, bool_type, starts, ends);
    return vb_emit_value(editor, SpvOpLogicalAnd, bool_type, is_near, fits);
}

static uint32_t add_check_address(const struct guard_writer *writer,
                                  const struct vb_instrument_params *params, uint32_t pair_type) {
    struct vb_editor *editor = writer->editor;
    uint32_t parameters[3], address[2], spare[2];
    uint32_t function = begin_function(editor, pair_type, parameters);
    for (uint32_t i = 0; i < 2; i++)
        address[i] = vb_emit_value(editor, SpvOpCompositeExtract, editor->uint_type, parameters[1], i);
    uint32_t fits = vb_editor_result(editor, VB_PART_GLOBALS, SpvOpConstantFalse, editor->bool_type,
                                     (struct vb_operands){0});
    for (uint32_t i = 0; i < params->addressed_count; i++) {
        uint32_t within = is_within(writer, address, parameters[2], i, params->addressed_sizes[i]);
        fits = vb_emit_value(editor, SpvOpLogicalOr, editor->bool_type, fits, within);
    }
    load_address(writer, params->addressed_count, spare);
    for (uint32_t i = 0; i < 2; i++)
        address[i] = vb_emit_value(editor, SpvOpSelect, editor->uint_type, fits, address[i], spare[i]);
    uint32_t result = vb_emit_value(editor, SpvOpCompositeConstruct, pair_type, address[0], address[1]);
    end_function(editor, begin_failure(writer, parameters[0], fits), result);
    return function;
}

struct vb_guards vb_guards_add(struct vb_editor *editor, const struct vb_instrument_params *params,
                               uint32_t log) {
    vb_editor_declare_basics(editor);
    struct guard_writer writer = {.editor = editor, .log = log};
    writer.zero = vb_editor_uint(editor, 0);
    writer.scope = vb_editor_uint(editor, widest_scope(&editor->module));
    declare_log(&writer, params->log_binding);
    struct vb_guards guards = {.log = log};
    guards.pair_type = vb_editor_type(editor, SpvOpTypeVector, VB_OPERANDS(editor->uint_type, 2));
    guards.check_index = add_check_index(&writer);
    guards.check_address = add_check_address(&writer, params, guards.pair_type);
    return guards;
}
