#include "spirv/module.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, MAX_STEPS = 1 << 20, MAX_DEPTH = 64, MAX_GROUPS = 16 };

// A fact's kind is one of these, or a decoration. The reflector needs no decoration above Offset.
enum { FACT_DEFINITION = SpvDecorationOffset + 1, FACT_NAME, FACT_GROUP, FACT_ATOMIC };

// One entry of the index. The facts are a sorted list, and not a table by id, so that their memory depends on
// the file's real size and not on the bound that it claims.
struct vb_fact {
    uint32_t id, member; // for an atomic, its pointer and its vb_atomic_op
    uint32_t value;      // a decoration's operand, a group's id, or where the instruction starts
    uint16_t kind;
    bool marked;
};

static int compare_keys(const struct vb_fact *a, const struct vb_fact *b) {
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->member != b->member)
        return a->member < b->member ? -1 : 1;
    return a->kind - b->kind;
}

static int compare_facts(const void *left, const void *right) {
    const struct vb_fact *a = left, *b = right;
    int order = compare_keys(a, b);
    return order ? order : (a->value > b->value) - (a->value < b->value);
}

// Returns the first fact that has this key, or NULL.
static struct vb_fact *find(const struct vb_module *module, uint32_t id, uint32_t member, unsigned kind) {
    struct vb_fact key = {.id = id, .member = member, .kind = (uint16_t)kind};
    size_t low = 0, high = module->fact_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&module->facts[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < module->fact_count && !compare_keys(&module->facts[low], &key) ? &module->facts[low] : NULL;
}

static void add(struct vb_module *module, uint32_t id, uint32_t member, uint32_t kind, uint32_t value) {
    if (!id || id >= module->code[3])
        vb_module_damaged(module, "id %u is not below its bound of %u", id, module->code[3]);
    struct vb_fact *fact = VB_APPEND(module->facts, module->fact_count, module->error);
    if (fact)
        *fact = (struct vb_fact){id, member, value, (uint16_t)kind};
}

static void index_instruction(struct vb_module *module, struct vb_instruction at, bool in_function) {
    uint32_t start = (uint32_t)(at.words - module->code), first = vb_operand(at, 1);
    uint32_t second = vb_operand(at, 2), third = vb_operand(at, 3);
    bool is_type = (at.op >= SpvOpTypeVoid && at.op <= SpvOpTypePointer) ||
                   at.op == SpvOpTypeUntypedPointerKHR || at.op == SpvOpTypeAccelerationStructureKHR;
    bool is_constant = at.op >= SpvOpConstantTrue && at.op <= SpvOpSpecConstantOp;
    bool is_object = at.op == SpvOpVariable || at.op == SpvOpUntypedVariableKHR || at.op == SpvOpFunction;
    if (is_type || is_constant || (is_object && !in_function))
        add(module, is_type ? first : second, VB_WHOLE, FACT_DEFINITION, start);
    else if (at.op == SpvOpName || at.op == SpvOpMemberName)
        add(module, first, at.op == SpvOpName ? VB_WHOLE : second, FACT_NAME, start);
    else if (at.op == SpvOpDecorate && second < FACT_DEFINITION)
        add(module, first, VB_WHOLE, second, third);
    else if (at.op == SpvOpMemberDecorate && third < FACT_DEFINITION)
        add(module, first, second, third, vb_operand(at, 4));
    else if (at.op >= SpvOpAtomicLoad && at.op <= SpvOpAtomicXor)
        add(module, at.op == SpvOpAtomicStore ? first : third, VB_FLOAT_EXCHANGE, FACT_ATOMIC, start);
    else if (at.op == SpvOpAtomicFAddEXT)
        add(module, third, VB_FLOAT_ADD, FACT_ATOMIC, start);
    else if (at.op == SpvOpAtomicFMinEXT || at.op == SpvOpAtomicFMaxEXT)
        add(module, third, VB_FLOAT_MIN_MAX, FACT_ATOMIC, start);
    else if (at.op == SpvOpGroupDecorate)
        for (uint32_t i = 2; i < at.count; i++)
            add(module, at.words[i], VB_WHOLE, FACT_GROUP, first);
    else if (at.op == SpvOpGroupMemberDecorate)
        for (uint32_t i = 2; i < at.count; i += 2)
            add(module, at.words[i], vb_operand(at, i + 1), FACT_GROUP, first);
}

static struct vb_instruction instruction_at(const struct vb_module *module, size_t word) {
    return (struct vb_instruction){module->code + word, module->code[word] & SpvOpCodeMask,
                                   module->code[word] >> SpvWordCountShift};
}

static void check_header(struct vb_module *module, const uint32_t *code, size_t size) {
    if (size > VB_SPIRV_SIZE_LIMIT)
        vb_module_fail(module, VB_ERR_FILE, "the SPIR-V is larger than the limit of %s",
                       vb_show_bytes(VB_SPIRV_SIZE_LIMIT).text);
    else if (size < sizeof *code || code[0] != SpvMagicNumber)
        vb_module_fail(module, VB_ERR_FILE, "it is not SPIR-V: it does not start with the magic number");
    else if (size % sizeof *code || size < HEADER_WORDS * sizeof *code)
        vb_module_damaged(module, "it is cut short, at %zu bytes", size);
    else if (code[1] < 0x10000 || code[1] > 0x10600 || code[1] & 0xff)
        vb_module_fail(module, VB_ERR_FILE, "it is SPIR-V %u.%u, and vkbench reads 1.0 to 1.6", code[1] >> 16,
                       code[1] >> 8 & 0xff);
}

bool vb_module_open(struct vb_module *module, struct vb_reflect_params params, struct vb_error *error) {
    const uint32_t *code = params.code;
    *module = (struct vb_module){code, params.size / sizeof *code, .error = error, .params = params};
    error->code = VB_OK;
    check_header(module, code, params.size);
    bool in_function = false;
    for (struct vb_instruction at = {0}; vb_module_next(module, &at);) {
        size_t word = (size_t)(at.words - code);
        if (!at.count || at.count > module->word_count - word)
            vb_module_damaged(module, "the instruction at byte %zu is cut short", word * sizeof *code);
        else if (at.op == (in_function ? SpvOpFunction : SpvOpFunctionEnd))
            vb_module_damaged(module, "its functions overlap at byte %zu", word * sizeof *code);
        else
            index_instruction(module, at, in_function);
        in_function = at.op == SpvOpFunction || (in_function && at.op != SpvOpFunctionEnd);
    }
    if (in_function)
        vb_module_damaged(module, "it is cut short inside a function");
    if (module->fact_count)
        qsort(module->facts, module->fact_count, sizeof *module->facts, compare_facts);
    for (size_t i = 1, repeats = 0; i < module->fact_count; i++) {
        const struct vb_fact *fact = &module->facts[i];
        repeats = compare_keys(fact - 1, fact) ? 0 : repeats + 1;
        if (fact->kind == FACT_DEFINITION && repeats)
            vb_module_damaged(module, "id %u is defined twice", fact->id);
        if (fact->kind == FACT_GROUP && repeats >= MAX_GROUPS)
            vb_module_fail(module, VB_ERR_FILE, "id %u is in more than %d decoration groups", fact->id,
                           MAX_GROUPS);
    }
    return !error->code;
}

bool vb_module_step(struct vb_module *module, unsigned depth) {
    if (depth > MAX_DEPTH)
        vb_module_fail(module, VB_ERR_FILE,
                       "a type or constant contains itself, or is nested more than %d deep", MAX_DEPTH);
    if (++module->steps > MAX_STEPS)
        vb_module_fail(module, VB_ERR_FILE, "its types and constants have more than %d parts", MAX_STEPS);
    return !module->error->code;
}

bool vb_module_next(const struct vb_module *module, struct vb_instruction *instruction) {
    size_t word =
        instruction->words ? (size_t)(instruction->words - module->code) + instruction->count : HEADER_WORDS;
    if (module->error->code || word >= module->word_count)
        return false;
    *instruction = instruction_at(module, word);
    return true;
}

struct vb_instruction vb_module_definition(const struct vb_module *module, uint32_t id) {
    const struct vb_fact *fact = find(module, id, VB_WHOLE, FACT_DEFINITION);
    return fact ? instruction_at(module, fact->value) : (struct vb_instruction){0};
}

bool vb_module_decoration(const struct vb_module *module, uint32_t id, uint32_t member,
                          SpvDecoration decoration, uint32_t *value) {
    const struct vb_fact *fact = find(module, id, member, decoration);
    const struct vb_fact *first_group = find(module, id, member, FACT_GROUP);
    const struct vb_fact *end = module->facts + module->fact_count;
    for (const struct vb_fact *group = first_group; !fact && group && group < end; group++) {
        if (compare_keys(first_group, group))
            break;
        fact = find(module, group->value, VB_WHOLE, decoration);
    }
    if (fact && value)
        *value = fact->value;
    return fact != NULL;
}

bool vb_module_has_atomic(const struct vb_module *module, uint32_t pointer, enum vb_atomic_op op) {
    return find(module, pointer, op, FACT_ATOMIC) != NULL;
}

bool vb_instruction_string(struct vb_instruction instruction, uint32_t word, char text[VB_SPIRV_NAME_SIZE]) {
    char raw[VB_SPIRV_NAME_SIZE + 1] = "";
    bool plain = true;
    for (uint32_t i = 0; i < VB_SPIRV_NAME_SIZE && (!i || raw[i - 1]); i++) {
        uint32_t byte = vb_operand(instruction, word + i / 4) >> i % 4 * 8 & 0xff;
        plain &= !byte || (byte >= ' ' && byte <= '~');
        raw[i] = (char)byte;
    }
    struct vb_text printable = {0};
    for (const char *at = raw; !plain && *at;)
        at = vb_text_add_printable(&printable, at);
    vb_format(text, VB_SPIRV_NAME_SIZE, "%s", plain ? raw : vb_text_string(&printable));
    vb_text_free(&printable);
    return strlen(raw) < VB_SPIRV_NAME_SIZE;
}

void vb_module_name(const struct vb_module *module, uint32_t id, uint32_t member,
                    char name[VB_SPIRV_NAME_SIZE]) {
    const struct vb_fact *fact = find(module, id, member, FACT_NAME);
    name[0] = 0;
    if (fact)
        vb_instruction_string(instruction_at(module, fact->value), member == VB_WHOLE ? 2 : 3, name);
}

struct vb_instruction vb_module_mark(struct vb_module *module, uint32_t id) {
    struct vb_fact *fact = find(module, id, VB_WHOLE, FACT_DEFINITION);
    if (!fact || fact->marked)
        return (struct vb_instruction){0};
    fact->marked = true;
    return instruction_at(module, fact->value);
}

bool vb_module_is_marked(const struct vb_module *module, uint32_t id) {
    const struct vb_fact *fact = find(module, id, VB_WHOLE, FACT_DEFINITION);
    return fact && fact->marked;
}
