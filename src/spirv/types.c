// Sizes of types, and the values in a block.
#include "spirv/parts.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MEMBERS = 1 << 16, MAX_SCALARS = 1 << 18 };

// A type at an offset in a block, with the decorations that it takes from the member that holds it.
struct type_use {
    uint32_t type, matrix_stride;
    bool row_major;
    uint32_t component_stride; // of a column of a row-major matrix; else 0
    uint64_t offset;
    unsigned depth;
};

// A vector, a matrix or an array.
struct sequence {
    struct type_use first;
    uint64_t count, stride; // the stride is 0 if the type has no layout
    bool specialized;
};

static uint64_t saturating_add(uint64_t a, uint64_t b) {
    return a + b < a ? UINT64_MAX : a + b;
}

static bool is_address(struct vb_instruction type) {
    return (type.op == SpvOpTypePointer || type.op == SpvOpTypeUntypedPointerKHR) &&
           vb_operand(type, 2) == SpvStorageClassPhysicalStorageBuffer;
}

static bool is_sequence(struct vb_instruction type) {
    return type.op == SpvOpTypeVector || type.op == SpvOpTypeMatrix || type.op == SpvOpTypeArray ||
           type.op == SpvOpTypeRuntimeArray;
}

enum vb_scalar vb_type_scalar(struct vb_instruction type) {
    static const enum vb_scalar by_width[][3] = {
        {VB_SCALAR_U8, VB_SCALAR_I8, VB_SCALAR_NONE},
        {VB_SCALAR_U16, VB_SCALAR_I16, VB_SCALAR_F16},
        {VB_SCALAR_U32, VB_SCALAR_I32, VB_SCALAR_F32},
        {VB_SCALAR_U64, VB_SCALAR_I64, VB_SCALAR_F64},
    };
    for (unsigned i = 0; i < VB_COUNT(by_width); i++) {
        if (vb_operand(type, 2) != 8U << i)
            continue;
        if (type.op == SpvOpTypeInt)
            return by_width[i][vb_operand(type, 3) != 0];
        // A fourth word names an encoding other than IEEE's.
        if (type.op == SpvOpTypeFloat && type.count == 3)
            return by_width[i][2];
    }
    if (type.op == SpvOpTypeBool)
        return VB_SCALAR_BOOL;
    return is_address(type) ? VB_SCALAR_U64 : VB_SCALAR_NONE;
}

// A type that is unknown or opaque takes a byte at least.
static uint32_t scalar_size(struct vb_instruction type) {
    if (type.op == SpvOpTypeInt || type.op == SpvOpTypeFloat)
        return VB_MAX(vb_operand(type, 2) / 8, 1);
    return (uint32_t)vb_scalars[vb_type_scalar(type)].size;
}

static struct type_use enter_member(const struct vb_module *module, struct type_use at,
                                    struct vb_instruction type, uint32_t index) {
    struct type_use member = {.type = vb_operand(type, 2 + index), .depth = at.depth + 1};
    uint32_t offset = 0;
    vb_module_decoration(module, at.type, index, SpvDecorationOffset, &offset);
    vb_module_decoration(module, at.type, index, SpvDecorationMatrixStride, &member.matrix_stride);
    member.row_major = vb_module_decoration(module, at.type, index, SpvDecorationRowMajor, NULL);
    member.offset = saturating_add(at.offset, offset);
    return member;
}

static bool enter_sequence(struct vb_module *module, struct type_use at, struct vb_instruction type,
                           struct sequence *sequence) {
    *sequence = (struct sequence){.first = at, .count = vb_operand(type, 3)};
    sequence->first.type = vb_operand(type, 2);
    sequence->first.depth++;
    struct vb_instruction element = vb_module_definition(module, sequence->first.type);
    if (type.op == SpvOpTypeVector)
        sequence->stride = at.component_stride ? at.component_stride : scalar_size(element);
    else if (type.op == SpvOpTypeMatrix && at.row_major) {
        sequence->stride = scalar_size(vb_module_definition(module, vb_operand(element, 2)));
        sequence->first.component_stride = at.matrix_stride;
    } else if (type.op == SpvOpTypeMatrix)
        sequence->stride = at.matrix_stride;
    else {
        uint32_t stride = 0;
        struct vb_constant length = {0};
        vb_module_decoration(module, at.type, VB_WHOLE, SpvDecorationArrayStride, &stride);
        if (type.op == SpvOpTypeArray && !vb_constant_evaluate(module, vb_operand(type, 3), &length))
            return false;
        *sequence = (struct sequence){sequence->first, length.bits, stride, length.specialized};
    }
    return true;
}

static struct type_use element_at(const struct sequence *sequence, uint64_t index) {
    struct type_use element = sequence->first;
    element.offset = saturating_add(element.offset, vb_mul(index, sequence->stride));
    return element;
}

// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static bool measure(struct vb_module *module, struct type_use at, struct vb_extent *extent) {
    if (!vb_module_step(module, at.depth))
        return false;
    struct vb_instruction type = vb_module_definition(module, at.type);
    uint32_t size = type.op == SpvOpTypeStruct ? 0 : scalar_size(type);
    *extent = (struct vb_extent){saturating_add(at.offset, size), size, 0, vb_type_scalar(type)};
    for (uint32_t i = 0; type.op == SpvOpTypeStruct && 2 + i < type.count; i++) {
        struct vb_extent member;
        if (!measure(module, enter_member(module, at, type, i), &member))
            return false;
        extent->size = VB_MAX(extent->size, member.size);
        extent->packed = saturating_add(extent->packed, member.packed);
        extent->stride = VB_MAX(extent->stride, member.stride);
        extent->element = !i || member.element == extent->element ? member.element : VB_SCALAR_NONE;
    }
    if (!is_sequence(type))
        return true;
    struct sequence sequence;
    if (!enter_sequence(module, at, type, &sequence) || !measure(module, sequence.first, extent))
        return false;
    extent->size = sequence.count ? saturating_add(extent->size, vb_mul(sequence.count - 1, sequence.stride))
                                  : at.offset;
    extent->packed = vb_mul(extent->packed, sequence.specialized ? 1 : sequence.count);
    if (type.op == SpvOpTypeRuntimeArray)
        extent->stride = (uint32_t)sequence.stride;
    return true;
}

bool vb_type_measure(struct vb_module *module, uint32_t id, struct vb_extent *extent) {
    return measure(module, (struct type_use){.type = id}, extent);
}

static bool fail_large(struct vb_module *module) {
    return vb_fail(module->error, VB_ERR_USAGE,
                   "the shader's uniform and push constant blocks hold more than %d members or %d values",
                   MAX_MEMBERS, MAX_SCALARS);
}

// Slang puts an array or a matrix in a struct of its own, to give it a layout.
static bool is_wrapper(const struct vb_module *module, uint32_t id, bool *transposed) {
    char name[VB_SPIRV_NAME_SIZE];
    vb_module_name(module, id, VB_WHOLE, name);
    bool matrix = strstr(name, "_MatrixStorage_") == name;
    *transposed = matrix && strstr(name, "ColMajor");
    return vb_module_definition(module, id).count == 3 && (matrix || strstr(name, "_Array_") == name);
}

static bool add_scalar(struct vb_module *module, struct vb_member *member, struct vb_instruction type,
                       uint64_t offset) {
    if (++module->scalar_count > MAX_SCALARS || offset > INT32_MAX)
        return fail_large(module);
    uint32_t *offsets = vb_grow(member->offsets, member->count, sizeof *offsets);
    if (!offsets)
        return vb_fail_memory(module->error);
    member->offsets = offsets;
    offsets[member->count++] = (uint32_t)offset;
    member->type = vb_type_scalar(type);
    member->is_address = is_address(type);
    return true;
}

// Adds scalars in the order of the language's own constructor: a matrix goes by columns in GLSL, and by rows
// in HLSL and Slang. SPIR-V's columns are HLSL's rows, so only Slang's wrapped columns need transposing.
// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static bool add_scalars(struct vb_module *module, struct type_use at, bool transposed,
                        struct vb_member *member) {
    if (!vb_module_step(module, at.depth))
        return false;
    struct vb_instruction type = vb_module_definition(module, at.type);
    if (type.op == SpvOpTypeStruct) {
        is_wrapper(module, at.type, &transposed);
        return add_scalars(module, enter_member(module, at, type, 0), transposed, member);
    }
    if (!is_sequence(type))
        return add_scalar(module, member, type, at.offset);
    struct sequence sequence;
    if (!enter_sequence(module, at, type, &sequence))
        return false;
    struct vb_instruction column = vb_module_definition(module, sequence.first.type);
    transposed &= column.op == SpvOpTypeVector;
    if (!member->length)
        member->length = transposed ? vb_operand(column, 3) : (uint32_t)sequence.count;
    if (transposed) {
        struct vb_instruction scalar = vb_module_definition(module, vb_operand(column, 2));
        for (uint64_t i = 0; i < vb_mul(sequence.count, vb_operand(column, 3)); i++)
            if (!add_scalar(module, member, scalar,
                            saturating_add(element_at(&sequence, i % sequence.count).offset,
                                           i / sequence.count * scalar_size(scalar))))
                return false;
        return true;
    }
    for (uint64_t i = 0; i < sequence.count; i++)
        if (!add_scalars(module, element_at(&sequence, i), false, member))
            return false;
    return true;
}

// Whether there is a struct of the user's inside the sequences and wrappers. Measuring has ruled out a cycle.
static bool holds_struct(const struct vb_module *module, uint32_t id) {
    for (bool transposed;;) {
        struct vb_instruction type = vb_module_definition(module, id);
        if (!is_sequence(type) && (type.op != SpvOpTypeStruct || !is_wrapper(module, id, &transposed)))
            return type.op == SpvOpTypeStruct;
        id = vb_operand(type, 2);
    }
}

struct member_list {
    struct vb_module *module;
    struct vb_member **members;
    size_t *count;
};

static bool add_member(const struct member_list *list, struct type_use at, const char *path) {
    if (*list->count >= MAX_MEMBERS)
        return fail_large(list->module);
    struct vb_member *members = vb_grow(*list->members, *list->count, sizeof *members);
    if (!members)
        return vb_fail_memory(list->module->error);
    *list->members = members;
    struct vb_member *member = &members[(*list->count)++];
    if (path)
        VB_COPY(member->name, path);
    else
        VB_FORMAT(member->name, "@%u", (uint32_t)at.offset);
    bool ok = add_scalars(list->module, at, false, member);
    member->length = VB_MAX(member->length, 1);
    // An array with no elements is not listed.
    if (!member->count)
        --*list->count;
    return ok;
}

// `path` is NULL below a member that has no name, and where it would be too long to tell from others.
// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static bool list_members(const struct member_list *list, struct type_use at, const char *path) {
    struct vb_module *module = list->module;
    if (!vb_module_step(module, at.depth))
        return false;
    if (path && strlen(path) >= VB_SPIRV_NAME_SIZE - 1)
        path = NULL;
    if (!holds_struct(module, at.type))
        return add_member(list, at, path && path[0] ? path : NULL);
    struct vb_instruction type = vb_module_definition(module, at.type);
    char name[VB_SPIRV_NAME_SIZE], longer[2 * VB_SPIRV_NAME_SIZE];
    if (is_sequence(type)) {
        struct sequence sequence;
        bool ok = enter_sequence(module, at, type, &sequence);
        for (uint64_t i = 0; ok && i < sequence.count; i++) {
            VB_FORMAT(longer, "%s[%u]", path ? path : "", (uint32_t)i);
            ok = list_members(list, element_at(&sequence, i), path ? longer : NULL);
        }
        return ok;
    }
    bool transposed;
    if (is_wrapper(module, at.type, &transposed))
        return list_members(list, enter_member(module, at, type, 0), path);
    for (uint32_t i = 0; 2 + i < type.count; i++) {
        vb_module_name(module, at.type, i, name);
        VB_FORMAT(longer, "%s%s%s", path ? path : "", path && path[0] ? "." : "", name);
        if (!list_members(list, enter_member(module, at, type, i), path && name[0] ? longer : NULL))
            return false;
    }
    return true;
}

bool vb_type_list_members(struct vb_module *module, uint32_t id, struct vb_member **members, size_t *count) {
    return list_members(&(struct member_list){module, members, count}, (struct type_use){.type = id}, "");
}

void vb_members_free(struct vb_member *members, size_t count) {
    for (size_t i = 0; i < count; i++)
        free(members[i].offsets);
    free(members);
}
