#include "plan/fold.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER = 5, BOUND = 3, SPEC_ID = 1, MAX_IDS = 1 << 22 };
enum {
    OP_NOP = 0,
    OP_CONSTANT = 43,
    OP_SPEC_CONSTANT = 50,
    OP_SPEC_COMPOSITE = 51,
    OP_SPEC_OP = 52,
    OP_DECORATE = 71,
    OP_EXTRACT = 81,
    OP_ADD = 128,
    OP_SUB = 130,
    OP_MUL = 132,
    OP_UDIV = 134,
    OP_SDIV = 135,
    OP_SHIFT_RIGHT = 194,
    OP_SHIFT_LEFT = 196,
};

struct folder {
    uint32_t *code;
    uint32_t bound;
    struct id {
        uint32_t at; // of the constant's instruction; 0 if it is not one
        const struct vb_recipe_constant *given;
    } * ids;
};

// NULL unless the id is defined by this opcode.
static const uint32_t *definition(const struct folder *f, uint32_t id, uint32_t opcode) {
    const uint32_t *words = id < f->bound && f->ids[id].at ? f->code + f->ids[id].at : NULL;
    return words && (words[0] & 0xffff) == opcode ? words : NULL;
}

// Negative numbers and huge ones are left alone, so signs need no care.
static bool value_of(const struct folder *f, uint32_t id, uint64_t *value) {
    const uint32_t *words = definition(f, id, OP_CONSTANT);
    *value = words ? words[3] : 0;
    return words && words[0] >> 16 == 4 && *value <= INT32_MAX;
}

static bool evaluate(const struct folder *f, const uint32_t *words, uint64_t *value) {
    const uint32_t *composite = definition(f, words[4], OP_SPEC_COMPOSITE);
    if (words[3] == OP_EXTRACT)
        return composite && words[5] < (composite[0] >> 16) - 3 &&
               value_of(f, composite[3 + words[5]], value);
    uint64_t a, b;
    if (!value_of(f, words[4], &a) || !value_of(f, words[5], &b))
        return false;
    switch (words[3]) {
    case OP_ADD:
        *value = a + b;
        break;
    case OP_SUB:
        *value = a - b;
        break;
    case OP_MUL:
        *value = a * b;
        break;
    case OP_UDIV:
    case OP_SDIV:
        *value = b ? a / b : UINT64_MAX;
        break;
    case OP_SHIFT_RIGHT:
        *value = a >> (b & 31);
        break;
    case OP_SHIFT_LEFT:
        *value = a << (b & 31);
        break;
    default:
        return false;
    }
    return *value <= INT32_MAX;
}

static void make_plain(uint32_t *words, uint64_t value) {
    for (uint32_t i = 4; i < words[0] >> 16; i++)
        words[i] = 1U << 16 | OP_NOP;
    words[0] = 4U << 16 | OP_CONSTANT;
    words[3] = (uint32_t)value;
}

static void fold(struct folder *f, const struct vb_recipe_step *step, uint32_t at) {
    uint32_t *words = f->code + at, length = words[0] >> 16, opcode = words[0] & 0xffff;
    if (opcode == OP_DECORATE && words[2] == SPEC_ID && words[1] < f->bound)
        for (uint32_t i = 0; i < step->constant_count; i++)
            if (step->constants[i].id == words[3])
                f->ids[words[1]].given = &step->constants[i];
    if (opcode < OP_CONSTANT || opcode > OP_SPEC_OP || words[2] >= f->bound)
        return;
    struct id *id = &f->ids[words[2]];
    uint64_t value;
    if (opcode == OP_SPEC_CONSTANT && length == 4)
        make_plain(words, id->given ? id->given->bits : words[3]);
    else if (opcode == OP_SPEC_OP && length == 6 && evaluate(f, words, &value))
        make_plain(words, value);
    id->at = at;
}

bool vb_fold_constants(const struct vb_recipe_step *step, uint32_t *folded) {
    memcpy(folded, step->code.data, step->code.size);
    struct folder f = {.code = folded, .bound = VB_MIN(folded[BOUND], MAX_IDS)};
    f.ids = calloc(f.bound + 1, sizeof *f.ids);
    if (!f.ids)
        return false;
    for (uint32_t at = HEADER, words = (uint32_t)(step->code.size / 4); at < words;
         at += VB_MAX(folded[at] >> 16, 1))
        if (folded[at] >> 16 >= 4 && at + (folded[at] >> 16) <= words)
            fold(&f, step, at);
    free(f.ids);
    return true;
}
