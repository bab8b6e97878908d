// The rules are VUID-RuntimeSpirv-None-06278, 06279, 06284, 06285 and 06286.
#include "plan/needs.h"

#include <stdlib.h>

#define IN_MEMORY(name) VB_BUFFER_ATOMIC_##name, VB_SHARED_ATOMIC_##name, VB_NO_FEATURE
#define ANYWHERE(name) VB_BUFFER_ATOMIC_##name, VB_SHARED_ATOMIC_##name, VB_IMAGE_ATOMIC_##name

// Atomic loads and stores of floats count as exchanges.
enum atomic_kind { ANY_INTEGER, FLOAT_EXCHANGE, FLOAT_ADD, FLOAT_MIN_MAX };
enum atomic_place { IN_BUFFER, IN_SHARED, IN_IMAGE, PLACES };

// 32-bit integers need no feature. 64-bit images need a capability that is refused, and Vulkan has no images
// for atomics on halves or doubles.
static const struct {
    enum atomic_kind kind;
    uint32_t width;
    uint32_t capability; // 0 if no capability is needed
    enum vb_feature features[PLACES];
} rules[] = {
    {ANY_INTEGER, 64, SpvCapabilityInt64Atomics, {IN_MEMORY(U64)}},
    {FLOAT_EXCHANGE, 16, 0, {IN_MEMORY(F16)}},
    {FLOAT_EXCHANGE, 32, 0, {ANYWHERE(F32)}},
    {FLOAT_EXCHANGE, 64, 0, {IN_MEMORY(F64)}},
    {FLOAT_ADD, 16, SpvCapabilityAtomicFloat16AddEXT, {IN_MEMORY(F16_ADD)}},
    {FLOAT_ADD, 32, SpvCapabilityAtomicFloat32AddEXT, {ANYWHERE(F32_ADD)}},
    {FLOAT_ADD, 64, SpvCapabilityAtomicFloat64AddEXT, {IN_MEMORY(F64_ADD)}},
    {FLOAT_MIN_MAX, 16, SpvCapabilityAtomicFloat16MinMaxEXT, {IN_MEMORY(F16_MIN)}},
    {FLOAT_MIN_MAX, 32, SpvCapabilityAtomicFloat32MinMaxEXT, {ANYWHERE(F32_MIN)}},
    {FLOAT_MIN_MAX, 64, SpvCapabilityAtomicFloat64MinMaxEXT, {IN_MEMORY(F64_MIN)}},
};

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

// Lists the module's pointers, sorted by id.
static bool list_pointers(const struct vb_module *module, struct pointer_list *pointers,
                          struct vb_error *error) {
    bool in_functions = false;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        // In a function or a variable, a type in word 1 is the result's type, and word 2 is the result's id.
        in_functions |= at.op == SpvOpFunction;
        if (!in_functions && at.op != SpvOpVariable)
            continue;
        if (vb_module_definition(module, vb_operand(at, 1)).op != SpvOpTypePointer)
            continue;
        struct pointer_id *added = VB_LIST_ADD(*pointers);
        if (!added)
            return vb_fail_memory(error);
        *added = (struct pointer_id){vb_operand(at, 2), vb_operand(at, 1)};
    }
    if (pointers->list)
        qsort(pointers->list, pointers->count, sizeof *pointers->list, by_id);
    return true;
}

static bool is_atomic(uint32_t op) {
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFMinEXT ||
           op == SpvOpAtomicFMaxEXT || op == SpvOpAtomicFAddEXT;
}

static enum atomic_kind kind_of(uint32_t op, struct vb_instruction type) {
    if (type.op != SpvOpTypeFloat)
        return ANY_INTEGER;
    if (op == SpvOpAtomicFAddEXT)
        return FLOAT_ADD;
    return op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT ? FLOAT_MIN_MAX : FLOAT_EXCHANGE;
}

static enum atomic_place place_of(uint32_t storage_class) {
    if (storage_class == SpvStorageClassWorkgroup)
        return IN_SHARED;
    return storage_class == SpvStorageClassImage ? IN_IMAGE : IN_BUFFER;
}

// Sets the feature that one atomic instruction needs, and sets `used` for the rule that it falls under.
static void add_atomic(const struct vb_module *module, const struct pointer_list *pointers,
                       struct vb_instruction atomic, bool *features, bool *used) {
    struct pointer_id wanted = {vb_operand(atomic, atomic.op == SpvOpAtomicStore ? 1 : 3)};
    const struct pointer_id *pointer =
        bsearch(&wanted, pointers->list, pointers->count, sizeof wanted, by_id);
    if (!pointer)
        return;
    struct vb_instruction pointer_type = vb_module_definition(module, pointer->type);
    struct vb_instruction type = vb_module_definition(module, vb_operand(pointer_type, 3));
    for (size_t i = 0; i < VB_COUNT(rules); i++) {
        enum vb_feature feature = rules[i].features[place_of(vb_operand(pointer_type, 2))];
        if (rules[i].kind == kind_of(atomic.op, type) && rules[i].width == vb_operand(type, 2) &&
            feature != VB_NO_FEATURE)
            used[i] = features[feature] = true;
    }
}

bool vb_atomics_find_features(const struct vb_module *module, bool features[VB_FEATURE_COUNT],
                              struct vb_error *error) {
    struct pointer_list pointers = {0};
    bool used[VB_COUNT(rules)] = {false};
    bool ok = list_pointers(module, &pointers, error);
    for (struct vb_instruction at = {0}; ok && pointers.list && vb_module_next(module, &at);)
        if (is_atomic(at.op))
            add_atomic(module, &pointers, at, features, used);
    free(pointers.list);
    // A declared capability needs one of its features even if no instruction uses it.
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);)
        for (size_t i = 0; at.op == SpvOpCapability && i < VB_COUNT(rules); i++)
            if (rules[i].capability && rules[i].capability == vb_operand(at, 1) && !used[i])
                features[rules[i].features[IN_BUFFER]] = true;
    return ok;
}
