// The rules are VUID-RuntimeSpirv-None-06278, 06279, 06284, 06285 and 06286.
#include "plan/atomics.h"

#include <stdlib.h>

#define NOTHING VB_FEATURE_COUNT

enum {
    OP_ATOMIC_LOAD = 227,
    OP_ATOMIC_STORE = 228,
    OP_ATOMIC_XOR = 242, // the last of those that follow
    OP_ATOMIC_F_MIN = 5614,
    OP_ATOMIC_F_MAX = 5615,
    OP_ATOMIC_F_ADD = 6035,
    STORAGE_IMAGE = 11,
};

enum kind { ANY_INTEGER, FLOAT_EXCHANGE, FLOAT_ADD, FLOAT_MIN_MAX }; // loads and stores count as exchanges
enum place { IN_BUFFER, IN_SHARED, IN_IMAGE, PLACES };

// 32-bit integers need no feature. 64-bit images need a capability that is refused, and Vulkan has no images
// for atomics on halves or doubles.
static const struct {
    enum kind kind;
    uint32_t width;
    uint32_t capability; // 0 where there is none
    enum vb_feature features[PLACES];
} rules[] = {
    {ANY_INTEGER, 64, 12, {VB_BUFFER_ATOMIC_U64, VB_SHARED_ATOMIC_U64, NOTHING}},
    {FLOAT_EXCHANGE, 16, 0, {VB_BUFFER_ATOMIC_F16, VB_SHARED_ATOMIC_F16, NOTHING}},
    {FLOAT_EXCHANGE, 32, 0, {VB_BUFFER_ATOMIC_F32, VB_SHARED_ATOMIC_F32, VB_IMAGE_ATOMIC_F32}},
    {FLOAT_EXCHANGE, 64, 0, {VB_BUFFER_ATOMIC_F64, VB_SHARED_ATOMIC_F64, NOTHING}},
    {FLOAT_ADD, 16, 6095, {VB_BUFFER_ATOMIC_F16_ADD, VB_SHARED_ATOMIC_F16_ADD, NOTHING}},
    {FLOAT_ADD, 32, 6033, {VB_BUFFER_ATOMIC_F32_ADD, VB_SHARED_ATOMIC_F32_ADD, VB_IMAGE_ATOMIC_F32_ADD}},
    {FLOAT_ADD, 64, 6034, {VB_BUFFER_ATOMIC_F64_ADD, VB_SHARED_ATOMIC_F64_ADD, NOTHING}},
    {FLOAT_MIN_MAX, 16, 5616, {VB_BUFFER_ATOMIC_F16_MIN, VB_SHARED_ATOMIC_F16_MIN, NOTHING}},
    {FLOAT_MIN_MAX, 32, 5612, {VB_BUFFER_ATOMIC_F32_MIN, VB_SHARED_ATOMIC_F32_MIN, VB_IMAGE_ATOMIC_F32_MIN}},
    {FLOAT_MIN_MAX, 64, 5613, {VB_BUFFER_ATOMIC_F64_MIN, VB_SHARED_ATOMIC_F64_MIN, NOTHING}},
};

// An id whose value is a pointer, and the id of its type.
struct pointer {
    uint32_t id, type;
};

struct pointers {
    struct pointer *list;
    size_t count;
};

static int by_id(const void *left, const void *right) {
    const struct pointer *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

// Whether the instruction's result can be a pointer. Its type is then word 1, and its id word 2.
static bool may_give_pointer(uint32_t op) {
    static const uint32_t ops[] = {
        55,  // OpFunctionParameter
        57,  // OpFunctionCall
        59,  // OpVariable
        60,  // OpImageTexelPointer
        61,  // OpLoad
        65,  // OpAccessChain
        66,  // OpInBoundsAccessChain
        67,  // OpPtrAccessChain
        81,  // OpCompositeExtract
        83,  // OpCopyObject
        120, // OpConvertUToPtr
        124, // OpBitcast
        169, // OpSelect
        245, // OpPhi
    };
    for (size_t i = 0; i < VB_COUNT(ops); i++)
        if (op == ops[i])
            return true;
    return false;
}

// Sorted by id.
static bool list_pointers(const struct vb_module *module, struct pointers *pointers, struct vb_error *error) {
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        if (!may_give_pointer(at.op) || vb_module_definition(module, vb_operand(at, 1)).op != OP_TYPE_POINTER)
            continue;
        struct pointer *grown = vb_grow(pointers->list, pointers->count, sizeof *grown);
        if (!grown)
            return vb_fail_memory(error);
        pointers->list = grown;
        grown[pointers->count++] = (struct pointer){vb_operand(at, 2), vb_operand(at, 1)};
    }
    if (pointers->list)
        qsort(pointers->list, pointers->count, sizeof *pointers->list, by_id);
    return true;
}

static bool is_atomic(uint32_t op) {
    return (op >= OP_ATOMIC_LOAD && op <= OP_ATOMIC_XOR) || op == OP_ATOMIC_F_MIN || op == OP_ATOMIC_F_MAX ||
           op == OP_ATOMIC_F_ADD;
}

static enum kind kind_of(uint32_t op, struct vb_instruction type) {
    if (type.op != OP_TYPE_FLOAT)
        return ANY_INTEGER;
    if (op == OP_ATOMIC_F_ADD)
        return FLOAT_ADD;
    return op == OP_ATOMIC_F_MIN || op == OP_ATOMIC_F_MAX ? FLOAT_MIN_MAX : FLOAT_EXCHANGE;
}

static enum place place_of(uint32_t storage_class) {
    if (storage_class == STORAGE_WORKGROUP)
        return IN_SHARED;
    return storage_class == STORAGE_IMAGE ? IN_IMAGE : IN_BUFFER;
}

// `used` is set for the rule that the atomic falls under.
static void add_atomic(const struct vb_module *module, const struct pointers *pointers,
                       struct vb_instruction atomic, bool *features, bool *used) {
    struct pointer wanted = {vb_operand(atomic, atomic.op == OP_ATOMIC_STORE ? 1 : 3)};
    const struct pointer *pointer = bsearch(&wanted, pointers->list, pointers->count, sizeof wanted, by_id);
    if (!pointer)
        return;
    struct vb_instruction pointer_type = vb_module_definition(module, pointer->type);
    struct vb_instruction type = vb_module_definition(module, vb_operand(pointer_type, 3));
    for (size_t i = 0; i < VB_COUNT(rules); i++) {
        enum vb_feature feature = rules[i].features[place_of(vb_operand(pointer_type, 2))];
        if (rules[i].kind == kind_of(atomic.op, type) && rules[i].width == vb_operand(type, 2) &&
            feature != NOTHING)
            used[i] = features[feature] = true;
    }
}

bool vb_atomics_find_features(const struct vb_module *module, bool features[VB_FEATURE_COUNT],
                              struct vb_error *error) {
    struct pointers pointers = {0};
    bool used[VB_COUNT(rules)] = {false};
    bool ok = list_pointers(module, &pointers, error);
    for (struct vb_instruction at = {0}; ok && pointers.list && vb_module_next(module, &at);)
        if (is_atomic(at.op))
            add_atomic(module, &pointers, at, features, used);
    free(pointers.list);
    // A capability needs one of its features even if nothing uses it.
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);)
        for (size_t i = 0; at.op == OP_CAPABILITY && i < VB_COUNT(rules); i++)
            if (rules[i].capability && rules[i].capability == vb_operand(at, 1) && !used[i])
                features[rules[i].features[IN_BUFFER]] = true;
    return ok;
}
