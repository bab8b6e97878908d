// What the reductions share: types, the operation, loading a block, and publishing a result.
// FINISH is STORE (one result a workgroup), ADD (an atomic sum) or ORDER (an atomic minimum or maximum).
#extension GL_EXT_control_flow_attributes : require
#include "reduce.h"

#include "../common.glsl"

#define STORE 1
#define ADD 2
#define ORDER 3

// ELEMENT is in memory and VALUE is combined. A WORD is 16 bytes: W elements.
#if TYPE == U32
#define VALUE uint
#define ELEMENT uint
#define WORD uvec4
#define LANES uvec4
#define W 4
#define HIGHEST 0xffffffffu
#define LOWEST 0u
#elif TYPE == F64
#define VALUE double
#define ELEMENT double
#define WORD dvec2
#define LANES dvec2
#define W 2
#define HIGHEST 1.7976931348623157e308lf
#define LOWEST -HIGHEST
#else
#define VALUE float
#define LANES vec4
#define HIGHEST 3.402823466e38
#define LOWEST -HIGHEST
#if TYPE == F16
#extension GL_EXT_shader_16bit_storage : require
#define ELEMENT float16_t
#define WORD uvec4
#define W 8
#else
#define ELEMENT float
#define WORD vec4
#define W 4
#endif
#endif

#if FINISH == ADD && TYPE != U32
#extension GL_EXT_shader_atomic_float : require
#elif FINISH == ORDER && TYPE == F64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif

layout(constant_id = 1) const uint OP = VB_REDUCE_SUM;
layout(constant_id = 2) const uint ITEMS = 16; // loads an invocation

layout(binding = 0) readonly buffer Words { WORD words[]; };
layout(binding = 0) readonly buffer Elements { ELEMENT elements[]; };
layout(binding = 1) buffer Results { VALUE results[]; };

#define COMBINE(a, b) (OP == VB_REDUCE_SUM ? (a) + (b) : OP == VB_REDUCE_MIN ? min(a, b) : max(a, b))

VALUE combine(VALUE a, VALUE b) {
    return COMBINE(a, b);
}

LANES combine(LANES a, LANES b) {
    return COMBINE(a, b);
}

VALUE identity() {
    return OP == VB_REDUCE_SUM ? VALUE(0) : OP == VB_REDUCE_MIN ? HIGHEST : LOWEST;
}

LANES load_word(uint at) {
    const WORD word = words[at];
#if TYPE == F16
    return combine(vec4(unpackHalf2x16(word.x), unpackHalf2x16(word.y)),
                   vec4(unpackHalf2x16(word.z), unpackHalf2x16(word.w)));
#else
    return word;
#endif
}

// This invocation's share of its workgroup's block. Beyond the end it is the identity, so that every lane
// stays active for what follows.
VALUE load_block(uint group) {
    const uint size = gl_WorkGroupSize.x, whole_words = push.n / W;
    const uint first = group * size * ITEMS + gl_LocalInvocationID.x;
    LANES lanes = LANES(identity());
    if ((group + 1) * size * ITEMS <= whole_words) {
        [[unroll]] for (uint i = 0; i < ITEMS; i++)
            lanes = combine(lanes, load_word(first + i * size));
    } else {
        for (uint i = 0, at = first; i < ITEMS && at <= whole_words; i++, at += size) {
            if (at < whole_words)
                lanes = combine(lanes, load_word(at));
            else
                for (uint e = at * W; e < push.n; e++)
                    lanes.x = combine(lanes.x, VALUE(elements[e]));
        }
    }
#if TYPE == F64
    return combine(lanes.x, lanes.y);
#else
    return combine(combine(lanes.x, lanes.y), combine(lanes.z, lanes.w));
#endif
}

#if FINISH == ADD
void combine_atomically(uint at, VALUE value) {
    atomicAdd(results[at], value);
}
#elif FINISH == ORDER && TYPE == U32
void combine_atomically(uint at, VALUE value) {
    if (OP == VB_REDUCE_MIN)
        atomicMin(results[at], value);
    else
        atomicMax(results[at], value);
}
#elif FINISH == ORDER
// Few devices have float atomics for these. But positive floats sort as signed integers do, and negative
// ones in the reverse order of unsigned integers, so one integer atomic does the same.
#if TYPE == F64
#define SIGNED int64_t
#define UNSIGNED uint64_t
#define BITS doubleBitsToInt64
#else
#define SIGNED int
#define UNSIGNED uint
#define BITS floatBitsToInt
#endif
layout(binding = 1) buffer SignedResult { SIGNED signed_results[]; };
layout(binding = 1) buffer UnsignedResult { UNSIGNED unsigned_results[]; };

void combine_atomically(uint at, VALUE value) {
    const SIGNED bits = BITS(value);
    if (bits >= 0 && OP == VB_REDUCE_MIN)
        atomicMin(signed_results[at], bits);
    else if (bits >= 0)
        atomicMax(signed_results[at], bits);
    else if (OP == VB_REDUCE_MIN)
        atomicMax(unsigned_results[at], UNSIGNED(bits));
    else
        atomicMin(unsigned_results[at], UNSIGNED(bits));
}
#endif

// Called by one invocation of each workgroup.
void publish(uint group, VALUE value) {
    if (group != 0 && group * gl_WorkGroupSize.x * ITEMS * W >= push.n)
        return;
#if FINISH != STORE
    if (push.n != 0)
        combine_atomically(0, value);
    else
#endif
        results[group] = value;
}
