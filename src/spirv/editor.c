#include "spirv/editor.h"

#include <stdlib.h>
#include <string.h>

// SPIR-V's universal limits.
enum { MAX_BOUND = 4194303, MAX_INSTRUCTION_WORDS = 65535 };

bool vb_editor_open(struct vb_editor *editor, struct vb_reflect_params params, struct vb_error *error) {
    *editor = (struct vb_editor){0};
    if (!vb_module_open(&editor->module, params, error))
        return false;
    editor->module.specializing = true;
    editor->next_id = editor->module.code[3];
    if (editor->next_id > MAX_BOUND)
        vb_module_refuse(&editor->module, "the SPIR-V has more than %d ids", MAX_BOUND);
    return !error->code;
}

void vb_editor_free(struct vb_editor *editor) {
    for (size_t i = 0; i < VB_MODULE_PARTS; i++)
        vb_text_free(&editor->parts[i]);
    free(editor->module.facts);
}

static void append_words(struct vb_text *out, const uint32_t *words, size_t count) {
    if (count)
        vb_text_append(out, (const char *)words, count * sizeof *words);
}

void vb_editor_finish(struct vb_editor *editor, struct vb_text *code) {
    const uint32_t *old = editor->module.code;
    const uint32_t header[] = {old[0], old[1], old[2], editor->next_id, old[4]};
    append_words(code, header, VB_COUNT(header));
    bool failed = false;
    for (size_t i = 0; i < VB_MODULE_PARTS; i++) {
        vb_text_append(code, vb_text_string(&editor->parts[i]), editor->parts[i].length);
        failed |= editor->parts[i].failed;
    }
    if (failed || code->failed)
        vb_error_memory(editor->module.error);
    if (editor->next_id > MAX_BOUND || code->length > VB_SPIRV_SIZE_LIMIT)
        vb_module_refuse(&editor->module, "the SPIR-V would grow beyond %d ids or %s", MAX_BOUND,
                         vb_show_bytes(VB_SPIRV_SIZE_LIMIT).text);
}

enum vb_module_part vb_editor_part_of(struct vb_instruction instruction, enum vb_module_part previous) {
    uint32_t op = instruction.op;
    if (previous == VB_PART_CODE || op == SpvOpFunction)
        return VB_PART_CODE;
    if ((op >= SpvOpDecorate && op <= SpvOpGroupMemberDecorate) || op == SpvOpDecorateId ||
        op == SpvOpDecorateString || op == SpvOpMemberDecorateString)
        return VB_PART_DECORATIONS;
    bool is_debug = op >= SpvOpSourceContinued && op <= SpvOpString;
    bool is_setting = op == SpvOpExtension || op == SpvOpExtInstImport || op == SpvOpExecutionModeId ||
                      (op >= SpvOpMemoryModel && op <= SpvOpCapability);
    return is_debug || is_setting || op == SpvOpModuleProcessed ? VB_PART_PREAMBLE : VB_PART_GLOBALS;
}

void vb_editor_copy(struct vb_editor *editor, enum vb_module_part part, struct vb_instruction instruction) {
    append_words(&editor->parts[part], instruction.words, instruction.count);
}

// Appends an instruction whose operands are those of `first` and then those of `rest`.
static void add_joined(struct vb_editor *editor, enum vb_module_part part, uint32_t op,
                       struct vb_operands first, struct vb_operands rest) {
    size_t count = 1 + first.count + rest.count;
    if (count > MAX_INSTRUCTION_WORDS)
        vb_module_refuse(&editor->module, "an instruction would have more than %d words",
                         MAX_INSTRUCTION_WORDS);
    uint32_t head = (uint32_t)count << SpvWordCountShift | op;
    append_words(&editor->parts[part], &head, 1);
    append_words(&editor->parts[part], first.list, first.count);
    append_words(&editor->parts[part], rest.list, rest.count);
}

void vb_editor_add(struct vb_editor *editor, enum vb_module_part part, uint32_t op,
                   struct vb_operands operands) {
    add_joined(editor, part, op, operands, (struct vb_operands){0});
}

uint32_t vb_editor_result(struct vb_editor *editor, enum vb_module_part part, uint32_t op, uint32_t type,
                          struct vb_operands operands) {
    uint32_t id = editor->next_id++;
    add_joined(editor, part, op, VB_OPERANDS(type, id), operands);
    return id;
}

uint32_t vb_editor_type(struct vb_editor *editor, uint32_t op, struct vb_operands operands) {
    bool is_unique = op != SpvOpTypeStruct && op != SpvOpTypeArray && op != SpvOpTypeRuntimeArray;
    for (struct vb_instruction at = {0}; is_unique && vb_module_next(&editor->module, &at);)
        if (at.op == op && at.count == 2 + operands.count &&
            (!operands.count || !memcmp(at.words + 2, operands.list, operands.count * sizeof *at.words)))
            return at.words[1];
    uint32_t id = editor->next_id++;
    add_joined(editor, VB_PART_GLOBALS, op, VB_OPERANDS(id), operands);
    return id;
}

void vb_editor_declare_basics(struct vb_editor *editor) {
    editor->bool_type = vb_editor_type(editor, SpvOpTypeBool, (struct vb_operands){0});
    editor->uint_type = vb_editor_type(editor, SpvOpTypeInt, VB_OPERANDS(32, 0));
}

uint32_t vb_editor_uint(struct vb_editor *editor, uint32_t value) {
    return vb_editor_result(editor, VB_PART_GLOBALS, SpvOpConstant, editor->uint_type, VB_OPERANDS(value));
}
