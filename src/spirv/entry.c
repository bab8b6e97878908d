// The entry point: which it is, its workgroup, and what it reaches.
#include "spirv/parts.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MODEL_COMPUTE = 5, MODE_LOCAL_SIZE = 17, MODE_LOCAL_SIZE_ID = 38, BUILT_IN_WORKGROUP_SIZE = 25 };

static const char *stage_name(uint32_t model) {
    static const char *const names[] = {
        "a vertex shader",
        "a tessellation control shader",
        "a tessellation evaluation shader",
        "a geometry shader",
        "a fragment shader",
        "a compute shader",
        "an OpenCL kernel",
    };
    if (model < VB_COUNT(names))
        return names[model];
    if (model >= 5313 && model <= 5318)
        return "a ray tracing shader";
    if (model == 5267 || model == 5364)
        return "a task shader";
    return model == 5268 || model == 5365 ? "a mesh shader" : "of an unknown stage";
}

static bool choose(struct vb_module *module, const char *wanted, struct vb_instruction *entry) {
    struct vb_instruction named = {0}, only = {0}, other = {0};
    char name[VB_SPIRV_NAME_SIZE], names[512] = "";
    size_t count = 0;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        if (at.op != OP_ENTRY_POINT)
            continue;
        vb_instruction_string(at, 3, name);
        bool matches = !strcmp(name, wanted ? wanted : "main");
        if (vb_operand(at, 1) != MODEL_COMPUTE) {
            other = matches || !wanted ? at : other;
            continue;
        }
        size_t length = strlen(names);
        vb_format(names + length, sizeof names - length, "%s%s", count++ ? ", " : "", name);
        only = at;
        named = matches ? at : named;
    }
    *entry = !wanted && count == 1 ? only : named;
    if (entry->words)
        return true;
    if (other.words && (wanted || !count)) {
        vb_instruction_string(other, 3, name);
        return vb_fail(module->error, VB_ERR_USAGE,
                       "the entry point %s is %s; vkbench runs Vulkan compute shaders", name,
                       stage_name(vb_operand(other, 1)));
    }
    if (!count)
        return vb_fail(module->error, VB_ERR_FILE, "the SPIR-V has no compute entry point");
    if (wanted)
        return vb_fail(module->error, VB_ERR_USAGE, "there is no entry point %.200s; the shader has: %s",
                       wanted, names);
    return vb_fail(module->error, VB_ERR_USAGE, "there are several entry points; choose one with --entry: %s",
                   names);
}

static bool read_workgroup(struct vb_module *module, uint32_t function, struct vb_reflection *reflection) {
    // Each of the three forms has its sizes from word 3 on. The built-in comes last, and overrides a mode.
    struct vb_instruction sizes = {0};
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        uint32_t second = vb_operand(at, 2), built_in = 0;
        if (at.op == OP_CONSTANT_COMPOSITE || at.op == OP_SPEC_CONSTANT_COMPOSITE)
            vb_module_decoration(module, second, VB_WHOLE, DECORATION_BUILT_IN, &built_in);
        bool is_mode = (at.op == OP_EXECUTION_MODE && second == MODE_LOCAL_SIZE) ||
                       (at.op == OP_EXECUTION_MODE_ID && second == MODE_LOCAL_SIZE_ID);
        if (built_in == BUILT_IN_WORKGROUP_SIZE || (is_mode && vb_operand(at, 1) == function))
            sizes = at;
    }
    if (!sizes.words)
        return vb_module_damaged(module, "the entry point %s has no workgroup size", reflection->entry);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t operand = vb_operand(sizes, 3 + i);
        struct vb_constant size = {operand};
        reflection->workgroup_ids[i] = VB_NO_SPEC_ID;
        if (sizes.op != OP_EXECUTION_MODE) {
            if (!vb_constant_evaluate(module, operand, &size))
                return false;
            vb_module_decoration(module, operand, VB_WHOLE, DECORATION_SPEC_ID,
                                 &reflection->workgroup_ids[i]);
        }
        if (!size.bits && !size.specialized)
            return vb_module_damaged(module, "the entry point %s has a workgroup size of 0",
                                     reflection->entry);
        reflection->workgroup[i] = (uint32_t)VB_MIN(size.bits, UINT32_MAX);
    }
    return true;
}

// Opcodes with literal operands, which could pass for ids, and the words that can name a variable. Any word
// of another opcode may, so an unknown one can make a variable seem used, but never hide a use.
static const struct operands {
    uint16_t first_op, last_op, first_word, last_word;
} with_literals[] = {
    {8, 8, 1, 0},            // Line
    {12, 12, 5, UINT16_MAX}, // ExtInst
    {54, 54, 1, 0},          // Function
    {59, 59, 4, 4},          // Variable
    {61, 61, 3, 3},          // Load
    {62, 64, 1, 2},          // Store, CopyMemory, CopyMemorySized
    {68, 68, 3, 3},          // ArrayLength
    {79, 79, 1, 0},          // VectorShuffle
    {81, 82, 3, 3},          // CompositeExtract, CompositeInsert
    {87, 99, 1, 0},          // sampling, reading and writing of images
    {246, 251, 1, 0},        // merges and branches
    {264, 271, 1, 0},        // group arithmetic
    {305, 320, 1, 0},        // sparse images
    {342, 364, 1, 0},        // subgroup arithmetic
    {4450, 4455, 1, 0},      // integer dot products
    {4457, 4457, 3, 3},      // CooperativeMatrixLoadKHR
    {4458, 4458, 1, 1},      // CooperativeMatrixStoreKHR
    {4459, 4459, 1, 0},      // CooperativeMatrixMulAddKHR
    {5359, 5359, 3, 3},      // CooperativeMatrixLoadNV
    {5360, 5360, 1, 1},      // CooperativeMatrixStoreNV
};

// Definitions that are marked, and not yet searched.
struct pending {
    struct vb_instruction *list;
    size_t count;
};

static bool reach(struct vb_module *module, uint32_t id, struct pending *pending) {
    struct vb_instruction found = vb_module_mark(module, id);
    if (found.op != OP_FUNCTION && found.op != OP_VARIABLE)
        return true;
    struct vb_instruction *list = vb_grow(pending->list, pending->count, sizeof *list);
    if (!list)
        return vb_fail_memory(module->error);
    pending->list = list;
    list[pending->count++] = found;
    return true;
}

static bool check_function(struct vb_module *module, uint32_t id) {
    return vb_module_definition(module, id).op == OP_FUNCTION ||
           vb_module_damaged(module, "function %u is missing", id);
}

static bool search(struct vb_module *module, struct vb_instruction at, struct pending *pending) {
    if (at.op == OP_FUNCTION_CALL && !check_function(module, vb_operand(at, 3)))
        return false;
    // HLSL's textures do not say whether they hold depths. Only these Dref instructions do.
    if (at.op == 89 || at.op == 90 || at.op == 93 || at.op == 94 || at.op == 97)
        return vb_fail(module->error, VB_ERR_USAGE,
                       "the shader compares against a depth image, which vkbench cannot bind");
    struct operands operands = {.first_word = 1, .last_word = UINT16_MAX};
    for (size_t i = 0; i < VB_COUNT(with_literals); i++)
        if (at.op >= with_literals[i].first_op && at.op <= with_literals[i].last_op)
            operands = with_literals[i];
    for (uint32_t i = operands.first_word; i <= operands.last_word && i < at.count; i++)
        if (!reach(module, at.words[i], pending))
            return false;
    return true;
}

// The interface list would not do: it omits descriptors before SPIR-V 1.4, and may hold unused ones since.
static bool mark_used(struct vb_module *module, uint32_t function) {
    struct pending pending = {0};
    bool ok = check_function(module, function) && reach(module, function, &pending);
    for (size_t i = 0; ok && i < pending.count; i++) {
        struct vb_instruction at = pending.list[i];
        if (at.op == OP_VARIABLE)
            ok = search(module, at, &pending);
        else
            while (ok && vb_module_next(module, &at) && at.op != OP_FUNCTION_END)
                ok = search(module, at, &pending);
    }
    free(pending.list);
    return ok;
}

bool vb_entry_reflect(struct vb_module *module, const char *name, struct vb_reflection *reflection) {
    struct vb_instruction entry;
    if (!choose(module, name, &entry))
        return false;
    if (!vb_instruction_string(entry, 3, reflection->entry))
        return vb_fail(module->error, VB_ERR_USAGE, "the name of the entry point %s... is over %d bytes long",
                       reflection->entry, VB_SPIRV_NAME_SIZE - 1);
    return mark_used(module, vb_operand(entry, 2)) &&
           read_workgroup(module, vb_operand(entry, 2), reflection);
}
