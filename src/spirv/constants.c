// The default values of constants, which size arrays and workgroups.
#include "spirv/parts.h"

enum {
    OP_COMPOSITE_EXTRACT = 81,
    OP_U_CONVERT = 113,
    OP_S_CONVERT = 114,
    OP_NEGATE = 126,
    OP_ADD = 128,
    OP_SUBTRACT = 130,
    OP_MULTIPLY = 132,
    OP_U_DIVIDE = 134,
    OP_S_DIVIDE = 135,
    OP_U_MODULO = 137,
    OP_S_REMAINDER = 138,
    OP_S_MODULO = 139,
    OP_LOGICAL_EQUAL = 164,
    OP_LOGICAL_NOT_EQUAL,
    OP_LOGICAL_OR,
    OP_LOGICAL_AND,
    OP_LOGICAL_NOT,
    OP_SELECT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_U_GREATER,
    OP_S_GREATER,
    OP_U_AT_LEAST,
    OP_S_AT_LEAST,
    OP_U_LESS,
    OP_S_LESS,
    OP_U_AT_MOST,
    OP_S_AT_MOST,
    OP_SHIFT_RIGHT = 194,
    OP_SHIFT_RIGHT_SIGNED,
    OP_SHIFT_LEFT,
    OP_OR,
    OP_XOR,
    OP_AND,
    OP_NOT,
};

// An integer of any width, extended to 64 bits in both ways.
struct number {
    uint64_t u;
    int64_t s;
};

static struct number extend(uint64_t bits, uint32_t width) {
    uint64_t sign = UINT64_C(1) << (width - 1), u = bits & (sign - 1 + sign);
    return (struct number){u, (int64_t)((u ^ sign) - sign)};
}

// False for an operation that it does not know. What SPIR-V leaves undefined gives 0.
static bool apply(uint32_t op, const struct number operands[3], uint64_t *result) {
    struct number a = operands[0], b = operands[1];
    int64_t remainder = b.s && b.s != -1 ? a.s % b.s : 0;
    unsigned shift = b.u & 63;
    const struct {
        uint32_t op;
        uint64_t result;
    } rows[] = {
        {OP_COMPOSITE_EXTRACT, a.u},
        {OP_U_CONVERT, a.u},
        {OP_S_CONVERT, (uint64_t)a.s},
        {OP_NEGATE, 0 - a.u},
        {OP_ADD, a.u + b.u},
        {OP_SUBTRACT, a.u - b.u},
        {OP_MULTIPLY, a.u * b.u},
        {OP_U_DIVIDE, b.u ? a.u / b.u : 0},
        {OP_S_DIVIDE, b.s == -1 ? 0 - a.u : (uint64_t)(b.s ? a.s / b.s : 0)},
        {OP_U_MODULO, b.u ? a.u % b.u : 0},
        {OP_S_REMAINDER, (uint64_t)remainder},
        {OP_S_MODULO, (uint64_t)(remainder && (remainder < 0) != (b.s < 0) ? remainder + b.s : remainder)},
        {OP_LOGICAL_EQUAL, a.u == b.u},
        {OP_LOGICAL_NOT_EQUAL, a.u != b.u},
        {OP_LOGICAL_OR, a.u || b.u},
        {OP_LOGICAL_AND, a.u && b.u},
        {OP_LOGICAL_NOT, !a.u},
        {OP_SELECT, a.u ? b.u : operands[2].u},
        {OP_EQUAL, a.u == b.u},
        {OP_NOT_EQUAL, a.u != b.u},
        {OP_U_GREATER, a.u > b.u},
        {OP_S_GREATER, a.s > b.s},
        {OP_U_AT_LEAST, a.u >= b.u},
        {OP_S_AT_LEAST, a.s >= b.s},
        {OP_U_LESS, a.u < b.u},
        {OP_S_LESS, a.s < b.s},
        {OP_U_AT_MOST, a.u <= b.u},
        {OP_S_AT_MOST, a.s <= b.s},
        {OP_SHIFT_RIGHT, a.u >> shift},
        {OP_SHIFT_RIGHT_SIGNED, a.s < 0 ? ~(~(uint64_t)a.s >> shift) : a.u >> shift},
        {OP_SHIFT_LEFT, a.u << shift},
        {OP_OR, a.u | b.u},
        {OP_XOR, a.u ^ b.u},
        {OP_AND, a.u & b.u},
        {OP_NOT, ~a.u},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        if (rows[i].op == op) {
            *result = rows[i].result;
            return true;
        }
    return false;
}

// Follows the indices of an extraction through composite constants. 0 if it meets anything else.
static uint32_t extracted(struct vb_module *module, struct vb_instruction extraction) {
    uint32_t id = vb_operand(extraction, 4);
    for (uint32_t i = 5; i < extraction.count; i++) {
        struct vb_instruction whole = vb_module_definition(module, id);
        if ((whole.op != OP_CONSTANT_COMPOSITE && whole.op != OP_SPEC_CONSTANT_COMPOSITE) ||
            extraction.words[i] >= whole.count || !vb_module_step(module, i))
            return 0;
        id = vb_operand(whole, 3 + extraction.words[i]);
    }
    return id;
}

static bool fail_unknown(struct vb_module *module) {
    return vb_fail(module->error, VB_ERR_USAGE,
                   "an array or the workgroup is sized by an expression that vkbench cannot work out");
}

// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
static bool evaluate(struct vb_module *module, uint32_t id, unsigned depth, struct number *number,
                     bool *specialized) {
    if (!vb_module_step(module, depth))
        return false;
    struct vb_instruction at = vb_module_definition(module, id);
    uint64_t bits = 0;
    *specialized |= at.op >= OP_SPEC_CONSTANT_TRUE && at.op <= OP_SPEC_CONSTANT;
    if (at.op == OP_CONSTANT || at.op == OP_SPEC_CONSTANT)
        bits = vb_operand(at, 3) | (uint64_t)vb_operand(at, 4) << 32;
    else if (at.op == OP_CONSTANT_TRUE || at.op == OP_SPEC_CONSTANT_TRUE)
        bits = 1;
    else if (at.op == OP_SPEC_CONSTANT_OP) {
        struct number operands[3] = {{0}};
        uint32_t op = vb_operand(at, 3);
        bool extracts = op == OP_COMPOSITE_EXTRACT;
        for (uint32_t i = 0; i < (extracts ? 1 : VB_COUNT(operands)) && 4 + i < at.count; i++)
            if (!evaluate(module, extracts ? extracted(module, at) : at.words[4 + i], depth + 1, &operands[i],
                          specialized))
                return false;
        if (!apply(op, operands, &bits))
            return fail_unknown(module);
    } else if (at.op != OP_CONSTANT_FALSE && at.op != OP_SPEC_CONSTANT_FALSE && at.op != OP_CONSTANT_NULL)
        return depth ? fail_unknown(module) : vb_module_damaged(module, "id %u is not a constant", id);
    uint32_t width = vb_operand(vb_module_definition(module, vb_operand(at, 1)), 2);
    *number = extend(bits, width && width <= 64 ? width : 32);
    return true;
}

bool vb_constant_evaluate(struct vb_module *module, uint32_t id, struct vb_constant *constant) {
    struct number number = {0};
    constant->specialized = false;
    bool ok = evaluate(module, id, 0, &number, &constant->specialized);
    constant->bits = number.u;
    return ok;
}
