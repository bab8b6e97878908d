// Chooses the entry point, reads its workgroup size, and finds the variables that it uses.
#include "spirv/parts.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *stage_name(uint32_t model) {
    static const char *const names[] = {
        [SpvExecutionModelVertex] = "a vertex shader",
        [SpvExecutionModelTessellationControl] = "a tessellation control shader",
        [SpvExecutionModelTessellationEvaluation] = "a tessellation evaluation shader",
        [SpvExecutionModelGeometry] = "a geometry shader",
        [SpvExecutionModelFragment] = "a fragment shader",
        [SpvExecutionModelGLCompute] = "a compute shader",
        [SpvExecutionModelKernel] = "an OpenCL kernel",
    };
    if (model < VB_COUNT(names))
        return names[model];
    if (model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR)
        return "a ray tracing shader";
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelTaskEXT)
        return "a task shader";
    if (model == SpvExecutionModelMeshNV || model == SpvExecutionModelMeshEXT)
        return "a mesh shader";
    return "of an unknown stage";
}

// Returns a zeroed instruction on failure.
static struct vb_instruction choose(struct vb_module *module, const char *wanted) {
    struct vb_instruction named = {0}, only = {0}, other = {0};
    char name[VB_SPIRV_NAME_SIZE], names[512] = "";
    size_t count = 0;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        if (at.op != SpvOpEntryPoint)
            continue;
        vb_instruction_string(at, 3, name);
        bool matches = !strcmp(name, wanted ? wanted : "main");
        if (vb_operand(at, 1) != SpvExecutionModelGLCompute) {
            if (matches || !wanted)
                other = at;
            continue;
        }
        VB_EXTEND(names, "%s%s", count++ ? ", " : "", name);
        only = at;
        if (matches)
            named = at;
    }
    struct vb_instruction entry = !wanted && count == 1 ? only : named;
    if (entry.words)
        return entry;
    vb_instruction_string(other, 3, name);
    if (other.words && (wanted || !count))
        vb_module_refuse(module, "the entry point %s is %s; vkbench runs Vulkan compute shaders", name,
                         stage_name(vb_operand(other, 1)));
    else if (!count)
        vb_module_fail(module, VB_ERR_FILE, "the SPIR-V has no compute entry point");
    else if (wanted)
        vb_module_refuse(module, "there is no entry point %.200s; the shader has: %s", wanted, names);
    else
        vb_module_refuse(module, "there are several entry points; choose one with --entry: %s", names);
    return entry;
}

static void read_workgroup(struct vb_module *module, uint32_t function, struct vb_reflection *reflection) {
    // Each of the three forms has its sizes from word 3 on. The built-in comes last, and overrides a mode.
    struct vb_instruction sizes = {0};
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        uint32_t second = vb_operand(at, 2), built_in = 0;
        if (at.op == SpvOpConstantComposite || at.op == SpvOpSpecConstantComposite)
            vb_module_decoration(module, second, VB_WHOLE, SpvDecorationBuiltIn, &built_in);
        bool is_mode = (at.op == SpvOpExecutionMode && second == SpvExecutionModeLocalSize) ||
                       (at.op == SpvOpExecutionModeId && second == SpvExecutionModeLocalSizeId);
        if (built_in == SpvBuiltInWorkgroupSize || (is_mode && vb_operand(at, 1) == function))
            sizes = at;
    }
    if (!sizes.words)
        vb_module_damaged(module, "the entry point %s has no workgroup size", reflection->entry);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t operand = vb_operand(sizes, 3 + i);
        struct vb_constant size = {operand};
        reflection->workgroup_ids[i] = VB_NO_SPEC_ID;
        if (sizes.op != SpvOpExecutionMode) {
            size = vb_constant_evaluate(module, operand, 0);
            vb_module_decoration(module, operand, VB_WHOLE, SpvDecorationSpecId,
                                 &reflection->workgroup_ids[i]);
        }
        if (!size.u && !size.specialized)
            vb_module_damaged(module, "the entry point %s has a workgroup size of 0", reflection->entry);
        reflection->workgroup[i] = (uint32_t)VB_MIN(size.u, UINT32_MAX);
    }
}

// These opcodes have literal operands, which could be mistaken for ids. Each row gives the words that can
// name a variable, and a row without words has none. For any other opcode every word counts, so an unknown
// opcode can make a variable seem used, but can never hide a use.
static const struct id_operands {
    uint16_t first_op, last_op, first_word, word_count;
} with_literals[] = {
    {SpvOpLine, SpvOpLine},
    {SpvOpExtInst, SpvOpExtInst, 5, UINT16_MAX},
    {SpvOpFunction, SpvOpFunction},
    {SpvOpVariable, SpvOpVariable, 4, 1},
    {SpvOpLoad, SpvOpLoad, 3, 1},
    {SpvOpStore, SpvOpCopyMemorySized, 1, 2},
    {SpvOpArrayLength, SpvOpArrayLength, 3, 1},
    {SpvOpVectorShuffle, SpvOpVectorShuffle},
    {SpvOpCompositeExtract, SpvOpCompositeInsert, 3, 1},
    {SpvOpImageSampleImplicitLod, SpvOpImageWrite},
    {SpvOpLoopMerge, SpvOpSwitch},
    {SpvOpGroupIAdd, SpvOpGroupSMax},
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseRead},
    {SpvOpGroupNonUniformBallotBitCount, SpvOpGroupNonUniformLogicalXor},
    {SpvOpSDot, SpvOpSUDotAccSat},
    {SpvOpCooperativeMatrixLoadKHR, SpvOpCooperativeMatrixLoadKHR, 3, 1},
    {SpvOpCooperativeMatrixStoreKHR, SpvOpCooperativeMatrixStoreKHR, 1, 1},
    {SpvOpCooperativeMatrixMulAddKHR, SpvOpCooperativeMatrixMulAddKHR},
    {SpvOpCooperativeMatrixLoadNV, SpvOpCooperativeMatrixLoadNV, 3, 1},
    {SpvOpCooperativeMatrixStoreNV, SpvOpCooperativeMatrixStoreNV, 1, 1},
};

// Definitions that are marked, and not yet searched.
struct pending {
    struct vb_instruction *list;
    size_t count;
};

static void reach(struct vb_module *module, uint32_t id, struct pending *pending) {
    struct vb_instruction found = vb_module_mark(module, id);
    if (found.op != SpvOpFunction && found.op != SpvOpVariable)
        return;
    struct vb_instruction *added = VB_APPEND(pending->list, pending->count, module->error);
    if (added)
        *added = found;
}

static void check_function(struct vb_module *module, uint32_t id) {
    if (vb_module_definition(module, id).op != SpvOpFunction)
        vb_module_damaged(module, "function %u is missing", id);
}

static void search(struct vb_module *module, struct vb_instruction at, struct pending *pending) {
    if (at.op == SpvOpFunctionCall)
        check_function(module, vb_operand(at, 3));
    // HLSL's textures do not say whether they hold depths. Only these Dref instructions do.
    if (at.op == SpvOpImageSampleDrefImplicitLod || at.op == SpvOpImageSampleDrefExplicitLod ||
        at.op == SpvOpImageSampleProjDrefImplicitLod || at.op == SpvOpImageSampleProjDrefExplicitLod ||
        at.op == SpvOpImageDrefGather)
        vb_module_refuse(module, "the shader compares against a depth image, which vkbench cannot bind");
    struct id_operands operands = {.first_word = 1, .word_count = UINT16_MAX};
    for (size_t i = 0; i < VB_COUNT(with_literals); i++)
        if (at.op >= with_literals[i].first_op && at.op <= with_literals[i].last_op)
            operands = with_literals[i];
    uint32_t end = VB_MIN((uint32_t)operands.first_word + operands.word_count, at.count);
    for (uint32_t i = operands.first_word; i < end; i++)
        reach(module, at.words[i], pending);
}

// Marks all that `function` reaches. The entry point's interface list cannot serve for this: before
// SPIR-V 1.4 it omits descriptors, and from 1.4 on it may list unused ones.
static void mark_used(struct vb_module *module, uint32_t function) {
    struct pending pending = {0};
    check_function(module, function);
    reach(module, function, &pending);
    for (size_t i = 0; i < pending.count; i++) {
        struct vb_instruction at = pending.list[i];
        if (at.op == SpvOpVariable)
            search(module, at, &pending);
        else
            while (vb_module_next(module, &at) && at.op != SpvOpFunctionEnd)
                search(module, at, &pending);
    }
    free(pending.list);
}

void vb_entry_reflect(struct vb_module *module, struct vb_reflection *reflection) {
    struct vb_instruction entry = choose(module, module->params.entry);
    if (!vb_instruction_string(entry, 3, reflection->entry))
        vb_module_refuse(module, "the name of the entry point %s... is over %d bytes long", reflection->entry,
                         VB_SPIRV_NAME_SIZE - 1);
    mark_used(module, vb_operand(entry, 2));
    read_workgroup(module, vb_operand(entry, 2), reflection);
}
