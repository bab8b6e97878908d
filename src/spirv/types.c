// Sizes of types, and the values in a block.
#include "spirv/parts.h"

#include "base/text.h"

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
    uint64_t count;
    uint32_t stride; // 0 if the type has no layout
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

static struct sequence enter_sequence(struct vb_module *module, struct type_use at,
                                      struct vb_instruction type) {
    struct sequence sequence = {.first = at, .count = vb_operand(type, 3)};
    sequence.first.type = vb_operand(type, 2);
    sequence.first.depth++;
    struct vb_instruction element = vb_module_definition(module, sequence.first.type);
    if (type.op == SpvOpTypeVector) {
        sequence.stride = at.component_stride ? at.component_stride : scalar_size(element);
    } else if (type.op == SpvOpTypeMatrix && at.row_major) {
        sequence.stride = scalar_size(vb_module_definition(module, vb_operand(element, 2)));
        sequence.first.component_stride = at.matrix_stride;
    } else if (type.op == SpvOpTypeMatrix) {
        sequence.stride = at.matrix_stride;
    } else {
        vb_module_decoration(module, at.type, VB_WHOLE, SpvDecorationArrayStride, &sequence.stride);
        sequence.count =
            type.op == SpvOpTypeArray ? vb_constant_evaluate(module, vb_operand(type, 3), 0).u : 0;
    }
    return sequence;
}

static struct type_use element_at(const struct sequence *sequence, uint64_t index) {
    struct type_use element = sequence->first;
    element.offset = saturating_add(element.offset, vb_mul(index, sequence->stride));
    return element;
}

// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static struct vb_extent measure(struct vb_module *module, struct type_use at) {
    struct vb_extent extent = {.size = at.offset};
    if (!vb_module_step(module, at.depth))
        return extent;
    struct vb_instruction type = vb_module_definition(module, at.type);
    if (type.op == SpvOpTypeStruct) {
        for (uint32_t i = 0; 2 + i < type.count; i++) {
            struct vb_extent member = measure(module, enter_member(module, at, type, i));
            extent.size = VB_MAX(extent.size, member.size);
            extent.packed = saturating_add(extent.packed, member.packed);
            extent.stride = VB_MAX(extent.stride, member.stride);
            extent.element = !i || member.element == extent.element ? member.element : VB_SCALAR_NONE;
        }
    } else if (is_sequence(type)) {
        struct sequence sequence = enter_sequence(module, at, type);
        extent = measure(module, sequence.first);
        uint64_t last_offset = vb_mul(sequence.count - 1, sequence.stride);
        extent.size = sequence.count ? saturating_add(extent.size, last_offset) : at.offset;
        extent.packed = vb_mul(extent.packed, sequence.count);
        if (type.op == SpvOpTypeRuntimeArray)
            extent.stride = sequence.stride;
    } else {
        uint32_t size = scalar_size(type);
        extent = (struct vb_extent){saturating_add(at.offset, size), size, 0, vb_type_scalar(type)};
    }
    return extent;
}

struct vb_extent vb_type_measure(struct vb_module *module, uint32_t id) {
    return measure(module, (struct type_use){.type = id});
}

static void fail_large(struct vb_module *module) {
    vb_module_refuse(module,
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

static void add_scalar(struct vb_module *module, struct vb_member *member, struct vb_instruction type,
                       uint64_t offset) {
    if (++module->scalar_count > MAX_SCALARS || offset > INT32_MAX)
        fail_large(module);
    uint32_t *added = VB_APPEND(member->offsets, member->count, module->error);
    if (added)
        *added = (uint32_t)offset;
    member->type = vb_type_scalar(type);
    member->is_address = is_address(type);
}

// Adds the scalars of a sequence of columns, one row after another.
static void add_rows(struct vb_module *module, const struct sequence *columns, struct vb_instruction column,
                     struct vb_member *member) {
    struct vb_instruction scalar = vb_module_definition(module, vb_operand(column, 2));
    for (uint64_t i = 0; !module->error->code && i < vb_mul(columns->count, vb_operand(column, 3)); i++) {
        uint64_t start = element_at(columns, i % columns->count).offset, row = i / columns->count;
        add_scalar(module, member, scalar, saturating_add(start, row * scalar_size(scalar)));
    }
}

// Adds scalars in the order of the language's own constructor: a matrix goes by columns in GLSL, and by rows
// in HLSL and Slang. SPIR-V's columns are HLSL's rows, so only Slang's wrapped columns need transposing.
// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static void add_scalars(struct vb_module *module, struct type_use at, bool transposed,
                        struct vb_member *member) {
    if (!vb_module_step(module, at.depth))
        return;
    struct vb_instruction type = vb_module_definition(module, at.type);
    if (type.op == SpvOpTypeStruct) {
        is_wrapper(module, at.type, &transposed);
        add_scalars(module, enter_member(module, at, type, 0), transposed, member);
    } else if (is_sequence(type)) {
        struct sequence sequence = enter_sequence(module, at, type);
        struct vb_instruction column = vb_module_definition(module, sequence.first.type);
        transposed &= column.op == SpvOpTypeVector;
        if (!member->length)
            member->length = transposed ? vb_operand(column, 3) : (uint32_t)sequence.count;
        if (transposed)
            add_rows(module, &sequence, column, member);
        for (uint64_t i = 0; !transposed && !module->error->code && i < sequence.count; i++)
            add_scalars(module, element_at(&sequence, i), false, member);
    } else {
        add_scalar(module, member, type, at.offset);
    }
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

// A member with an empty `path` is named after its offset.
static void add_member(struct vb_module *module, struct type_use at, const char *path,
                       struct vb_members *members) {
    if (members->count >= MAX_MEMBERS)
        fail_large(module);
    struct vb_member *member = VB_APPEND(members->list, members->count, module->error);
    if (!member)
        return;
    if (*path)
        VB_COPY(member->name, path);
    else
        VB_FORMAT(member->name, "@%u", (uint32_t)at.offset);
    add_scalars(module, at, false, member);
    member->length = VB_MAX(member->length, 1);
    // An array with no elements is not listed.
    if (!member->count)
        members->count--;
}

// `path` is NULL below a member that has no name, and where it would be too long to tell from others.
// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static void list_members(struct vb_module *module, struct type_use at, const char *path,
                         struct vb_members *members) {
    if (!vb_module_step(module, at.depth))
        return;
    bool named = path && strlen(path) < VB_SPIRV_NAME_SIZE - 1, transposed;
    const char *prefix = named ? path : "";
    struct vb_instruction type = vb_module_definition(module, at.type);
    char name[VB_SPIRV_NAME_SIZE], longer[2 * VB_SPIRV_NAME_SIZE];
    if (!holds_struct(module, at.type)) {
        add_member(module, at, prefix, members);
    } else if (is_sequence(type)) {
        struct sequence sequence = enter_sequence(module, at, type);
        for (uint64_t i = 0; !module->error->code && i < sequence.count; i++) {
            VB_FORMAT(longer, "%s[%u]", prefix, (uint32_t)i);
            list_members(module, element_at(&sequence, i), named ? longer : NULL, members);
        }
    } else if (is_wrapper(module, at.type, &transposed)) {
        list_members(module, enter_member(module, at, type, 0), path, members);
    } else {
        for (uint32_t i = 0; !module->error->code && 2 + i < type.count; i++) {
            vb_module_name(module, at.type, i, name);
            VB_FORMAT(longer, "%s%s%s", prefix, *prefix ? "." : "", name);
            list_members(module, enter_member(module, at, type, i), named && *name ? longer : NULL, members);
        }
    }
}

void vb_type_list_members(struct vb_module *module, uint32_t id, struct vb_members *members) {
    list_members(module, (struct type_use){.type = id}, "", members);
}
