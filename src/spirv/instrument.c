// A pointer is checked where it is used and not where it is made, since making a stray one does no harm. Its
// access chains are written again just before the access, with each index passed through a check.
#include "spirv/instrument.h"

#include "spirv/guards.h"
#include "spirv/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INDICES = 64 };

// Debian 12's spirv.h lacks these.
enum { OP_TYPE_COOPERATIVE_MATRIX = 4456, ROW_MAJOR = 0, COLUMN_MAJOR = 1 };

// What is known of an id of the original module.
struct id_info {
    uint32_t start; // the word at which the instruction that defines it starts, if it is a value
    bool non_uniform;
};

struct instrumenter {
    struct vb_editor editor;
    struct vb_module *module;
    const struct vb_instrument_params *params;
    struct vb_bounds_sites *sites;
    struct vb_guards guards;
    struct id_info *ids;
    uint32_t line;    // of the current instruction
    const char *verb; // what that does
};

// A pointer as a variable and the indices that lead from it.
struct access_path {
    uint32_t root;
    uint32_t indices[MAX_INDICES];
    uint32_t count;
    bool non_uniform;
    char place[VB_SPIRV_NAME_SIZE + 32]; // describes the variable
    uint32_t last_length;                // of what the last index selects from; 0 if that is a struct
    char last_member[VB_SPIRV_NAME_SIZE];
};

static struct vb_instruction value_of(const struct instrumenter *self, uint32_t id) {
    uint32_t start = id < self->module->code[3] ? self->ids[id].start : 0;
    if (!start)
        return (struct vb_instruction){0};
    const uint32_t *words = self->module->code + start;
    return (struct vb_instruction){words, *words & SpvOpCodeMask, *words >> SpvWordCountShift};
}

static struct vb_instruction type_of(const struct instrumenter *self, uint32_t id) {
    return vb_module_definition(self->module, vb_operand(value_of(self, id), 1));
}

// A value is defined by an instruction whose first operands are a type and a new id. The few others that
// start with a type declare or describe it, or have a literal there.
static void index_ids(struct instrumenter *self) {
    uint32_t bound = self->module->code[3];
    for (struct vb_instruction at = {0}; vb_module_next(self->module, &at);) {
        uint32_t first = vb_operand(at, 1), second = vb_operand(at, 2);
        if (at.op == SpvOpDecorate && second == SpvDecorationNonUniform && first < bound)
            self->ids[first].non_uniform = true;
        if (at.op == SpvOpTypeUntypedPointerKHR)
            vb_module_refuse(self->module, "it has untyped pointers");
        if (at.op == OP_TYPE_COOPERATIVE_MATRIX && first < bound) {
            self->ids[first].start = (uint32_t)(at.words - self->module->code);
            continue;
        }
        uint32_t type = vb_module_definition(self->module, first).op;
        bool starts_with_type = (type >= SpvOpTypeVoid && type <= SpvOpTypePointer) ||
                                value_of(self, first).op == OP_TYPE_COOPERATIVE_MATRIX;
        bool declares = (at.op >= SpvOpTypeVoid && at.op <= SpvOpTypeForwardPointer) ||
                        vb_editor_part_of(at, VB_PART_PREAMBLE) < VB_PART_GLOBALS;
        if (starts_with_type && !declares && second < bound)
            self->ids[second].start = (uint32_t)(at.words - self->module->code);
    }
}

static bool is_checked_pointer(const struct instrumenter *self, uint32_t id) {
    struct vb_instruction type = type_of(self, id);
    uint32_t storage = vb_operand(type, 2);
    return type.op == SpvOpTypePointer &&
           (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
            storage == SpvStorageClassUniformConstant || storage == SpvStorageClassPushConstant ||
            storage == SpvStorageClassWorkgroup || storage == SpvStorageClassPhysicalStorageBuffer);
}

// Returns a constant that holds the number of a new site.
static uint32_t add_site(struct instrumenter *self, const char *member, const char *place, bool is_address) {
    if (self->sites->count == VB_BOUNDS_MAX_SITES) {
        vb_module_refuse(self->module, "it needs more than %d checks", VB_BOUNDS_MAX_SITES);
        return 0;
    }
    struct vb_bounds_site *site = VB_APPEND(self->sites->list, self->sites->count, self->module->error);
    if (!site)
        return 0;
    *site = (struct vb_bounds_site){.verb = self->verb, .is_address = is_address, .line = self->line};
    VB_FORMAT(site->what, "%s%s%s", member, *member ? " in " : "", place);
    return vb_editor_uint(&self->editor, (uint32_t)self->sites->count - 1);
}

// Converts an integer of any type to a uint. One that is negative or does not fit becomes a very large one.
static uint32_t to_uint(struct instrumenter *self, uint32_t id) {
    struct vb_editor *editor = &self->editor;
    struct vb_instruction type = type_of(self, id);
    uint32_t type_id = vb_operand(type, 1), width = vb_operand(type, 2);
    if (type.op != SpvOpTypeInt)
        vb_module_damaged(self->module, "id %u is an index, and is not an integer", id);
    if (type_id == editor->uint_type)
        return id;
    uint32_t narrow =
        vb_emit_value(editor, width == 32 ? SpvOpBitcast : SpvOpSConvert, editor->uint_type, id);
    if (width <= 32)
        return narrow;
    uint32_t wide = vb_emit_value(editor, SpvOpSConvert, type_id, narrow);
    uint32_t fits = vb_emit_value(editor, SpvOpIEqual, editor->bool_type, wide, id);
    uint32_t largest = vb_editor_uint(editor, INT32_MAX);
    return vb_emit_value(editor, SpvOpSelect, editor->uint_type, fits, narrow, largest);
}

// `index` and `length` are uints. Returns the index to use instead.
static uint32_t check_index(struct instrumenter *self, const struct access_path *path, uint32_t index,
                            uint32_t length) {
    uint32_t site = add_site(self, path->last_member, path->place, false);
    return vb_emit_value(&self->editor, SpvOpFunctionCall, self->editor.uint_type, self->guards.check_index,
                         site, index, length);
}

// Follows a pointer back to its variable, and describes that.
static void trace(struct instrumenter *self, uint32_t pointer, struct access_path *path) {
    *path = (struct access_path){0};
    struct vb_instruction at = value_of(self, pointer);
    for (unsigned depth = 0; at.op != SpvOpVariable && vb_module_step(self->module, depth); depth++) {
        bool is_chain = at.op == SpvOpAccessChain || at.op == SpvOpInBoundsAccessChain;
        uint32_t count = is_chain && at.count > 4 ? at.count - 4 : 0;
        if (!is_chain && at.op != SpvOpCopyObject) {
            vb_module_refuse(self->module, "it has variable pointers, or passes a pointer to a function");
        } else if (path->count + count > MAX_INDICES) {
            vb_module_refuse(self->module, "an access has more than %d indices", MAX_INDICES);
        } else {
            memmove(path->indices + count, path->indices, path->count * sizeof *path->indices);
            for (uint32_t i = 0; i < count; i++)
                path->indices[i] = at.words[4 + i];
            path->count += count;
            path->non_uniform |= self->ids[vb_operand(at, 2)].non_uniform;
            at = value_of(self, vb_operand(at, 3));
        }
    }
    path->root = vb_operand(at, 2);
    char name[VB_SPIRV_NAME_SIZE];
    uint32_t set = 0, binding = 0;
    vb_module_name(self->module, path->root, VB_WHOLE, name);
    vb_module_decoration(self->module, path->root, VB_WHOLE, SpvDecorationDescriptorSet, &set);
    if (!vb_module_decoration(self->module, path->root, VB_WHOLE, SpvDecorationBinding, &binding))
        VB_COPY(path->place,
                vb_operand(at, 3) == SpvStorageClassWorkgroup ? "shared memory" : "the push constants");
    else if (set)
        VB_FORMAT(path->place, "binding %u.%u", set, binding);
    else
        VB_FORMAT(path->place, "binding %u", binding);
    if (*name)
        VB_EXTEND(path->place, " (%s)", name);
}

// Writes an access chain of the first `count` indices of the path, whose result has the pointer type `type`.
static uint32_t emit_chain(struct instrumenter *self, const struct access_path *path, uint32_t count,
                           uint32_t type) {
    if (!count)
        return path->root;
    uint32_t operands[1 + MAX_INDICES] = {path->root};
    memcpy(operands + 1, path->indices, count * sizeof *operands);
    uint32_t chain = vb_editor_result(&self->editor, VB_PART_CODE, SpvOpAccessChain, type,
                                      (struct vb_operands){operands, 1 + count});
    if (path->non_uniform)
        vb_editor_add(&self->editor, VB_PART_DECORATIONS, SpvOpDecorate,
                      VB_OPERANDS(chain, SpvDecorationNonUniform));
    return chain;
}

static struct vb_bound find_bound(const struct instrumenter *self, uint32_t variable) {
    uint32_t set = 0, binding = 0;
    vb_module_decoration(self->module, variable, VB_WHOLE, SpvDecorationDescriptorSet, &set);
    vb_module_decoration(self->module, variable, VB_WHOLE, SpvDecorationBinding, &binding);
    return self->params->find_bound(self->params->context, set, binding);
}

// Returns the length of the run-time array that the index at `level` selects from. That is an array of
// descriptors, or a member of `block`.
static uint32_t run_time_length(struct instrumenter *self, const struct access_path *path, uint32_t level,
                                uint32_t block) {
    struct vb_editor *editor = &self->editor;
    if (!level)
        return vb_editor_uint(editor, find_bound(self, path->root).count);
    uint32_t pointer_type = 0;
    if (level > 1) {
        pointer_type = editor->next_id++;
        uint32_t storage = vb_operand(type_of(self, path->root), 2);
        vb_editor_add(editor, VB_PART_GLOBALS, SpvOpTypePointer, VB_OPERANDS(pointer_type, storage, block));
    }
    uint32_t pointer = emit_chain(self, path, level - 1, pointer_type);
    uint32_t member = vb_operand(value_of(self, path->indices[level - 1]), 3);
    return vb_emit_value(editor, SpvOpArrayLength, editor->uint_type, pointer, member);
}

// Whether an index is a constant that is plainly within a vector, a matrix or an array.
static bool is_surely_within(const struct instrumenter *self, uint32_t index, struct vb_instruction type) {
    struct vb_instruction value = value_of(self, index);
    uint32_t length = vb_operand(type, 3);
    if (type.op == SpvOpTypeArray) {
        struct vb_instruction constant = value_of(self, length);
        length = constant.op == SpvOpConstant ? vb_operand(constant, 3) : 0;
    }
    return value.op == SpvOpConstant && !vb_operand(value, 4) && vb_operand(value, 3) < length;
}

// Replaces the path's indices with checked ones. With `needs_length`, the last is a uint and its length is
// known.
static void check_path(struct instrumenter *self, struct access_path *path, bool needs_length) {
    uint32_t type_id = vb_operand(type_of(self, path->root), 3), parent = 0;
    for (uint32_t level = 0; level < path->count; level++) {
        struct vb_instruction type = vb_module_definition(self->module, type_id);
        uint32_t index = path->indices[level], next = vb_operand(type, 2), length = 0;
        if (type.op == SpvOpTypeStruct) {
            uint32_t member = vb_operand(value_of(self, index), 3);
            vb_module_name(self->module, type_id, member, path->last_member);
            next = member < type.count ? vb_operand(type, 2 + member) : 0;
        } else if (needs_length || !is_surely_within(self, index, type)) {
            if (type.op == SpvOpTypeRuntimeArray)
                length = run_time_length(self, path, level, parent);
            else if (type.op == SpvOpTypeArray)
                length = to_uint(self, vb_operand(type, 3));
            else
                length = vb_editor_uint(&self->editor, vb_operand(type, 3));
            path->indices[level] = check_index(self, path, to_uint(self, index), length);
        }
        path->last_length = length;
        parent = type_id;
        type_id = next;
    }
}

static uint32_t check_address(struct instrumenter *self, uint32_t pointer) {
    struct vb_editor *editor = &self->editor;
    struct vb_instruction type = type_of(self, pointer);
    uint64_t size = vb_type_measure(self->module, vb_operand(type, 3)).size;
    if (size > VB_BOUNDS_ADDRESSES_AT)
        vb_module_refuse(self->module, "it moves more than %d bytes at once through an address",
                         VB_BOUNDS_ADDRESSES_AT);
    uint32_t site = add_site(self, "", "", true);
    uint32_t bytes = vb_editor_uint(editor, (uint32_t)size);
    uint32_t address = vb_emit_value(editor, SpvOpBitcast, self->guards.pair_type, pointer);
    address = vb_emit_value(editor, SpvOpFunctionCall, self->guards.pair_type, self->guards.check_address,
                            site, address, bytes);
    return vb_emit_value(editor, SpvOpBitcast, vb_operand(type, 1), address);
}

static bool is_device_address(const struct instrumenter *self, uint32_t pointer) {
    return vb_operand(type_of(self, pointer), 2) == SpvStorageClassPhysicalStorageBuffer;
}

// Returns the pointer to use instead.
static uint32_t check_pointer(struct instrumenter *self, uint32_t pointer) {
    if (!is_checked_pointer(self, pointer))
        return pointer;
    if (is_device_address(self, pointer))
        return check_address(self, pointer);
    struct access_path path;
    trace(self, pointer, &path);
    check_path(self, &path, false);
    return emit_chain(self, &path, path.count, vb_operand(type_of(self, pointer), 1));
}

static uint32_t evaluate(struct instrumenter *self, uint32_t id) {
    return (uint32_t)vb_constant_evaluate(self->module, id, 0).u;
}

// A cooperative matrix is loaded or stored as lines that start `stride` elements apart. If its last element
// is out of bounds, every line goes to the start of the array instead.
static void check_matrix(struct instrumenter *self, uint32_t matrix_type, uint32_t layout_id,
                         uint32_t *pointer, uint32_t *stride) {
    struct vb_editor *editor = &self->editor;
    uint32_t uint_type = editor->uint_type, layout = evaluate(self, layout_id);
    struct vb_instruction matrix = value_of(self, matrix_type), pointer_type = type_of(self, *pointer);
    if (is_device_address(self, *pointer) || layout > COLUMN_MAJOR || !*stride) {
        vb_module_refuse(self->module,
                         "it moves a cooperative matrix through an address, or in an unusual layout");
        return;
    }
    uint32_t rows = evaluate(self, vb_operand(matrix, 4)), columns = evaluate(self, vb_operand(matrix, 5));
    uint32_t lines = layout == ROW_MAJOR ? rows : columns;
    uint64_t line_bytes =
        vb_type_measure(self->module, vb_operand(matrix, 2)).size * (layout == ROW_MAJOR ? columns : rows);
    uint64_t element_bytes = vb_type_measure(self->module, vb_operand(pointer_type, 3)).size;
    struct access_path path;
    trace(self, *pointer, &path);
    check_path(self, &path, true);
    if (!path.last_length || !lines || !element_bytes) {
        vb_module_refuse(self->module,
                         "it moves a cooperative matrix to or from something other than an array");
        return;
    }
    // The stride is capped, so that the product cannot wrap around.
    uint32_t step = to_uint(self, *stride), cap = vb_editor_uint(editor, INT32_MAX / lines);
    uint32_t is_small = vb_emit_value(editor, SpvOpULessThan, editor->bool_type, step, cap);
    uint32_t capped = vb_emit_value(editor, SpvOpSelect, uint_type, is_small, step, cap);
    uint32_t later_lines = vb_editor_uint(editor, lines - 1);
    uint32_t later_elements = vb_editor_uint(editor, (uint32_t)vb_div_up(line_bytes, element_bytes) - 1);
    uint32_t *first = &path.indices[path.count - 1];
    uint32_t last = vb_emit_value(editor, SpvOpIMul, uint_type, capped, later_lines);
    last = vb_emit_value(editor, SpvOpIAdd, uint_type, last, later_elements);
    last = vb_emit_value(editor, SpvOpIAdd, uint_type, last, *first);
    uint32_t checked = check_index(self, &path, last, path.last_length);
    uint32_t fits = vb_emit_value(editor, SpvOpIEqual, editor->bool_type, checked, last);
    uint32_t zero = vb_editor_uint(editor, 0);
    *first = vb_emit_value(editor, SpvOpSelect, uint_type, fits, *first, zero);
    *stride = vb_emit_value(editor, SpvOpSelect, uint_type, fits, step, zero);
    *pointer = emit_chain(self, &path, path.count, vb_operand(pointer_type, 1));
}

// Checks the coordinate of a texel buffer, which `image` is or points to. Other images are left alone.
static void check_texel(struct instrumenter *self, uint32_t image, uint32_t checked_image,
                        uint32_t *coordinate) {
    struct vb_editor *editor = &self->editor;
    struct vb_instruction type = type_of(self, image);
    bool is_pointer = type.op == SpvOpTypePointer;
    if (is_pointer)
        type = vb_module_definition(self->module, vb_operand(type, 3));
    if (type.op != SpvOpTypeImage || vb_operand(type, 3) != SpvDimBuffer)
        return;
    if (is_pointer)
        checked_image = vb_emit_value(editor, SpvOpLoad, vb_operand(type, 1), checked_image);
    struct vb_instruction source = value_of(self, image);
    if (source.op == SpvOpImage)
        source = value_of(self, vb_operand(source, 3));
    struct access_path path = {.place = "a texel buffer"};
    if (is_pointer || source.op == SpvOpLoad)
        trace(self, is_pointer ? image : vb_operand(source, 3), &path);
    uint32_t length = vb_emit_value(editor, SpvOpImageQuerySize, editor->uint_type, checked_image);
    *coordinate = check_index(self, &path, to_uint(self, *coordinate), length);
}

// Refuses an instruction that may reach memory in a way that is not known here. All such instructions belong
// to extensions, but for a copy with a size, and for modf and frexp, which write through a pointer.
static void refuse_unknown_access(struct instrumenter *self, struct vb_instruction at) {
    bool has_only_literals =
        at.op == SpvOpCooperativeMatrixMulAddKHR || (at.op >= SpvOpSDot && at.op <= SpvOpSUDotAccSat);
    bool is_extension = at.op > SpvOpPtrDiff && !has_only_literals;
    if (!is_extension && at.op != SpvOpExtInst && at.op != SpvOpCopyMemorySized)
        return;
    for (uint32_t i = at.op == SpvOpExtInst ? 5 : 1; i < at.count; i++) {
        bool is_whole = at.op == SpvOpExtInst && value_of(self, at.words[i]).op == SpvOpVariable;
        bool is_debug =
            at.op == SpvOpExtInst && vb_module_definition(self->module, at.words[1]).op == SpvOpTypeVoid;
        if (!is_whole && !is_debug && is_checked_pointer(self, at.words[i]))
            vb_module_refuse(self->module, "it reaches memory with the SPIR-V opcode %u", at.op);
    }
}

static bool is_atomic_update(uint32_t op) {
    return (op >= SpvOpAtomicExchange && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT ||
           op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
}

// Writes the checks that an instruction needs. `words` is a copy of its first words, which this may change.
static void check_instruction(struct instrumenter *self, struct vb_instruction at, uint32_t *words) {
    bool writes = at.op == SpvOpStore || at.op == SpvOpAtomicStore || at.op == SpvOpCopyMemory ||
                  at.op == SpvOpImageWrite || at.op == SpvOpCooperativeMatrixStoreKHR;
    self->verb = writes ? "writes" : "reads";
    if (is_atomic_update(at.op) || at.op == SpvOpImageTexelPointer)
        self->verb = "updates";
    if (at.op == SpvOpLoad || at.op == SpvOpAtomicLoad || is_atomic_update(at.op)) {
        words[3] = check_pointer(self, words[3]);
    } else if (at.op == SpvOpStore || at.op == SpvOpAtomicStore) {
        words[1] = check_pointer(self, words[1]);
    } else if (at.op == SpvOpCopyMemory) {
        words[1] = check_pointer(self, words[1]);
        self->verb = "reads";
        words[2] = check_pointer(self, words[2]);
    } else if (at.op == SpvOpImageTexelPointer) {
        words[3] = check_pointer(self, words[3]);
        check_texel(self, vb_operand(at, 3), words[3], &words[4]);
    } else if (at.op == SpvOpImageRead || at.op == SpvOpImageFetch) {
        check_texel(self, words[3], words[3], &words[4]);
    } else if (at.op == SpvOpImageWrite) {
        check_texel(self, words[1], words[1], &words[2]);
    } else if (at.op == SpvOpCooperativeMatrixLoadKHR) {
        check_matrix(self, words[1], words[4], &words[3], &words[5]);
    } else if (at.op == SpvOpCooperativeMatrixStoreKHR) {
        check_matrix(self, vb_operand(value_of(self, words[2]), 1), words[3], &words[1], &words[4]);
    } else {
        refuse_unknown_access(self, at);
    }
}

static void copy_code(struct instrumenter *self, struct vb_instruction at) {
    uint32_t words[6] = {0};
    uint32_t count = VB_MIN(at.count, (uint32_t)VB_COUNT(words));
    memcpy(words, at.words, count * sizeof *words);
    if (at.op == SpvOpLine || at.op == SpvOpNoLine)
        self->line = words[2];
    // The limit on steps is meant for one type or constant, and a module has many accesses.
    self->module->steps = 0;
    check_instruction(self, at, words);
    vb_editor_copy(&self->editor, VB_PART_CODE, (struct vb_instruction){words, at.op, count});
    vb_editor_copy(&self->editor, VB_PART_CODE,
                   (struct vb_instruction){at.words + count, at.op, at.count - count});
}

// An index is checked against its array's length. So a block must fit its buffer, which a constant can undo.
static void check_block_size(struct instrumenter *self, struct vb_instruction variable) {
    uint32_t storage = vb_operand(variable, 3);
    if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassUniform)
        return;
    // A variable that is not bound is not used, and its type may be one that cannot be measured.
    if (!find_bound(self, variable.words[2]).count)
        return;
    uint32_t block = vb_operand(type_of(self, variable.words[2]), 3);
    struct vb_instruction type = vb_module_definition(self->module, block);
    if (type.op != SpvOpTypeStruct)
        block = vb_operand(type, 2);
    uint64_t size = vb_type_measure(self->module, block).size;
    uint64_t bound = find_bound(self, variable.words[2]).smallest;
    if (size <= bound)
        return;
    struct access_path path;
    trace(self, variable.words[2], &path);
    vb_module_refuse(self->module, "the block at %s takes %" PRIu64 " bytes, and its buffer has %" PRIu64,
                     path.place, size, bound);
}

// From SPIR-V 1.4 on, an entry point lists every global variable that it uses.
static void copy_entry_point(struct instrumenter *self, struct vb_instruction at, uint32_t log) {
    uint32_t head = (at.count + 1) << SpvWordCountShift | at.op;
    vb_editor_copy(&self->editor, VB_PART_PREAMBLE, (struct vb_instruction){&head, at.op, 1});
    vb_editor_copy(&self->editor, VB_PART_PREAMBLE,
                   (struct vb_instruction){at.words + 1, at.op, at.count - 1});
    vb_editor_copy(&self->editor, VB_PART_PREAMBLE, (struct vb_instruction){&log, at.op, 1});
}

static void rewrite(struct instrumenter *self) {
    struct vb_editor *editor = &self->editor;
    uint32_t log = editor->next_id++;
    vb_editor_add(editor, VB_PART_PREAMBLE, SpvOpCapability, VB_OPERANDS(SpvCapabilityImageQuery));
    enum vb_module_part part = VB_PART_PREAMBLE;
    for (struct vb_instruction at = {0}; vb_module_next(self->module, &at);) {
        part = vb_editor_part_of(at, part);
        if (part == VB_PART_CODE && !self->guards.log)
            self->guards = vb_guards_add(editor, self->params, log);
        if (part == VB_PART_GLOBALS && at.op == SpvOpVariable)
            check_block_size(self, at);
        if (part == VB_PART_CODE)
            copy_code(self, at);
        else if (at.op == SpvOpEntryPoint && self->module->code[1] >= 0x10400)
            copy_entry_point(self, at, log);
        else
            vb_editor_copy(editor, part, at);
    }
}

bool vb_instrument(const struct vb_instrument_params *params, struct vb_text *code,
                   struct vb_bounds_sites *sites, struct vb_error *error) {
    struct instrumenter self = {.params = params, .sites = sites};
    self.module = &self.editor.module;
    if (vb_editor_open(&self.editor, params->module, error)) {
        self.ids = calloc((size_t)self.editor.next_id + 1, sizeof *self.ids);
        if (self.ids) {
            index_ids(&self);
            rewrite(&self);
            vb_editor_finish(&self.editor, code);
        } else {
            vb_error_memory(error);
        }
    }
    free(self.ids);
    vb_editor_free(&self.editor);
    return !error->code;
}
