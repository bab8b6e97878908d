// One invocation's updates. The including shader defines WORD_AT(address), MAX_UPDATES, and whether its
// table ACCUMULATES from one dispatch to the next.
#if LANES == ELECTED
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#if TYPE == U64
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#endif
#include "../lanes.glsl"
#endif

// For `exchange`, the sum of the words that each invocation got back. For an elected lane, the subgroup size.
layout(binding = 1) restrict buffer Report { uint report[]; };

VALUE operand(uint multiple, uint number) {
#if OP == MIN || OP == EXCHANGE
    const uint word = VB_COUNTDOWN - number;
#elif TYPE == F32
    const uint word = 0x3f800000u | (multiple & 0x80000000u); // 1 or -1, so that every total stays exact
#else
    const uint word = multiple;
#endif
#if TYPE == U64
    return packUint2x32(uvec2(multiple, word));
#elif TYPE == F32
    return uintBitsToFloat(word);
#else
    return word;
#endif
}

uint fold(VALUE value) {
#if TYPE == U64
    return unpackUint2x32(value).x + unpackUint2x32(value).y;
#elif TYPE == F32
    return floatBitsToUint(value);
#else
    return value;
#endif
}

// Returns what an exchange got back. The others leave their result unused, which is cheaper on most GPUs.
uint update(uint address, VALUE value) {
#if OP == ADD
    atomicAdd(WORD_AT(address), value);
#elif OP == MIN
    atomicMin(WORD_AT(address), value);
#elif OP == EXCHANGE
    return fold(atomicExchange(WORD_AT(address), value));
#else
    // A swap fails only because another succeeded, so the retries are bounded by the number of updates.
    WORD seen = WORD_AT(address), expected;
    do {
        expected = seen;
#if TYPE == F32
        seen = atomicCompSwap(WORD_AT(address), expected, floatBitsToUint(uintBitsToFloat(expected) + value));
#else
        seen = atomicCompSwap(WORD_AT(address), expected, expected + value);
#endif
    } while (seen != expected);
#endif
    return 0;
}

// Makes the updates of invocation `local` of a table whose first update is number `first`.
void update_table(uint invocation, uint local, uint first, uint span) {
    const uint addresses = KNOWN_ADDRESSES != 0 ? KNOWN_ADDRESSES : push.addresses;
    const uint stride = vb_update_stride(invocation), step = push.invocations % addresses;
    uint address = local % addresses, multiple = 0, returned = 0;
#if LANES == ELECTED
    // There is one address. Lanes with no update left bring the identity, and stay for the subgroup.
    const uint lanes = vb_count_lanes();
    if (invocation == 0)
        report[0] = lanes;
    for (uint i = 0, j = local; i < MAX_UPDATES && i * push.invocations < span; i++, j += push.invocations) {
        multiple += stride;
        const bool mine = local < push.invocations && j < span;
#if OP == MIN
        const VALUE value = subgroupMin(mine ? operand(multiple, first + j) : operand(0, VB_COUNTDOWN - VB_HIGH_WORD));
#else
        const VALUE value = subgroupAdd(mine ? operand(multiple, first + j) : VALUE(0));
#endif
        if (subgroupElect())
            update(address, value);
    }
#else
    if (local >= push.invocations)
        return;
    for (uint j = local; j < span; j += push.invocations) {
        multiple += stride;
        returned += update(address, operand(multiple, first + j));
        if (WALKS) {
            address += step;
            address -= address >= addresses ? addresses : 0;
        }
    }
#if OP == EXCHANGE
    report[invocation] = (ACCUMULATES ? report[invocation] : 0) + returned;
#endif
#endif
}
