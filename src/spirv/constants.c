// The values of constants, which size arrays and workgroups.
#include "spirv/parts.h"

static const char unknown[] =
    "an array or the workgroup is sized by an expression that vkbench cannot work out";

// Computes one operation of an OpSpecConstantOp. What SPIR-V leaves undefined gives 0.
static uint64_t apply(struct vb_module *module, uint32_t op, const struct vb_constant operands[3]) {
    struct vb_constant a = operands[0], b = operands[1];
    // In C, dividing by 0 traps, and so does dividing the least integer by -1.
    bool divides = b.s && b.s != -1;
    int64_t quotient = divides ? a.s / b.s : 0, remainder = divides ? a.s % b.s : 0;
    unsigned shift = b.u & 63;
    const struct {
        uint32_t op;
        uint64_t result;
    } rows[] = {
        {SpvOpCompositeExtract, a.u},
        {SpvOpUConvert, a.u},
        {SpvOpSConvert, (uint64_t)a.s},
        {SpvOpSNegate, 0 - a.u},
        {SpvOpIAdd, a.u + b.u},
        {SpvOpISub, a.u - b.u},
        {SpvOpIMul, a.u * b.u},
        {SpvOpUDiv, b.u ? a.u / b.u : 0},
        {SpvOpSDiv, b.s == -1 ? 0 - a.u : (uint64_t)quotient},
        {SpvOpUMod, b.u ? a.u % b.u : 0},
        {SpvOpSRem, (uint64_t)remainder},
        {SpvOpSMod, (uint64_t)(remainder && (remainder < 0) != (b.s < 0) ? remainder + b.s : remainder)},
        {SpvOpLogicalEqual, a.u == b.u},
        {SpvOpLogicalNotEqual, a.u != b.u},
        {SpvOpLogicalOr, a.u || b.u},
        {SpvOpLogicalAnd, a.u && b.u},
        {SpvOpLogicalNot, !a.u},
        {SpvOpSelect, a.u ? b.u : operands[2].u},
        {SpvOpIEqual, a.u == b.u},
        {SpvOpINotEqual, a.u != b.u},
        {SpvOpUGreaterThan, a.u > b.u},
        {SpvOpSGreaterThan, a.s > b.s},
        {SpvOpUGreaterThanEqual, a.u >= b.u},
        {SpvOpSGreaterThanEqual, a.s >= b.s},
        {SpvOpULessThan, a.u < b.u},
        {SpvOpSLessThan, a.s < b.s},
        {SpvOpULessThanEqual, a.u <= b.u},
        {SpvOpSLessThanEqual, a.s <= b.s},
        {SpvOpShiftRightLogical, a.u >> shift},
        {SpvOpShiftRightArithmetic, a.s < 0 ? ~(~(uint64_t)a.s >> shift) : a.u >> shift},
        {SpvOpShiftLeftLogical, a.u << shift},
        {SpvOpBitwiseOr, a.u | b.u},
        {SpvOpBitwiseXor, a.u ^ b.u},
        {SpvOpBitwiseAnd, a.u & b.u},
        {SpvOpNot, ~a.u},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        if (rows[i].op == op)
            return rows[i].result;
    vb_module_refuse(module, "%s", unknown);
    return 0;
}

// Follows the indices of an extraction through composite constants, and returns the id at which they end.
// Returns 0 if it meets anything else.
static uint32_t extracted(struct vb_module *module, struct vb_instruction extraction) {
    uint32_t id = vb_operand(extraction, 4);
    for (uint32_t i = 5; i < extraction.count; i++) {
        struct vb_instruction whole = vb_module_definition(module, id);
        if ((whole.op != SpvOpConstantComposite && whole.op != SpvOpSpecConstantComposite) ||
            extraction.words[i] >= whole.count || !vb_module_step(module, i))
            return 0;
        id = vb_operand(whole, 3 + extraction.words[i]);
    }
    return id;
}

// NOLINTNEXTLINE(misc-no-recursion): vb_module_step bounds the depth
struct vb_constant vb_constant_evaluate(struct vb_module *module, uint32_t id, unsigned depth) {
    if (!vb_module_step(module, depth))
        return (struct vb_constant){0};
    struct vb_instruction at = vb_module_definition(module, id);
    uint64_t bits = 0;
    bool specialized = at.op >= SpvOpSpecConstantTrue && at.op <= SpvOpSpecConstant;
    if (at.op == SpvOpConstant || at.op == SpvOpSpecConstant) {
        bits = vb_operand(at, 3) | (uint64_t)vb_operand(at, 4) << 32;
    } else if (at.op == SpvOpConstantTrue || at.op == SpvOpSpecConstantTrue) {
        bits = 1;
    } else if (at.op == SpvOpSpecConstantOp) {
        struct vb_constant operands[3] = {{0}};
        bool extracts = vb_operand(at, 3) == SpvOpCompositeExtract;
        uint32_t count = extracts ? 1 : VB_COUNT(operands);
        for (uint32_t i = 0; i < count && 4 + i < at.count; i++) {
            uint32_t operand = extracts ? extracted(module, at) : at.words[4 + i];
            operands[i] = vb_constant_evaluate(module, operand, depth + 1);
            specialized |= operands[i].specialized;
        }
        bits = apply(module, vb_operand(at, 3), operands);
    } else if (at.op != SpvOpConstantFalse && at.op != SpvOpSpecConstantFalse && at.op != SpvOpConstantNull) {
        if (depth)
            vb_module_refuse(module, "%s", unknown);
        else
            vb_module_damaged(module, "id %u is not a constant", id);
    }
    uint32_t spec_id = VB_NO_SPEC_ID;
    if (module->specializing)
        vb_module_decoration(module, id, VB_WHOLE, SpvDecorationSpecId, &spec_id);
    for (size_t i = 0; i < module->params.constant_count; i++)
        if (module->params.constants[i].id == spec_id)
            bits = module->params.constants[i].bits;
    uint32_t width = vb_operand(vb_module_definition(module, vb_operand(at, 1)), 2);
    uint64_t sign = UINT64_C(1) << (width && width <= 64 ? width - 1 : 31);
    bits &= sign - 1 + sign;
    return (struct vb_constant){bits, (int64_t)((bits ^ sign) - sign), specialized};
}
