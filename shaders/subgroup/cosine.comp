#version 450
// variants: SCALE=NONE,F32,CONVERT,F64 TYPE=U32,F32
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "cosine.h"

#include "../whole.glsl"

#define NONE 10
#define CONVERT 11

#if TYPE == F32
#extension GL_EXT_shader_atomic_float : require
#define TOTAL float
#define TERM(value) (value)
#else
#define TOTAL uint
#define TERM(value) uint((value) * VB_COSINE_FIXED_POINT)
#endif

layout(constant_id = 2) const bool ELECTED = true;

layout(binding = 0) readonly restrict buffer Angles { float angles[]; };
layout(binding = 1) writeonly restrict buffer Results { vec2 results[]; }; // before the shuffles, and after
layout(binding = 3) restrict buffer Totals { TOTAL totals[]; };

// The chain soon forgets where it began, so its last value would not show a missing cosine. The sum does.
float sum_of_chain(float angle) {
    float x = angle, sum = 0;
    for (uint i = 0; i < push.chain; i++) {
        x = cos(angle - x);
        sum += x;
    }
    return sum;
}

float combine(float mine, float other) {
#if SCALE == NONE
    return mine + other;
#elif SCALE == F32
    return fma(push.factor, other, mine);
#elif SCALE == F64
    // This is what C makes of `mine += 0.001 * other`: three conversions and one fp64 multiply-add.
    const double factor = packDouble2x32(uvec2(push.wide_factor[0], push.wide_factor[1]));
    const double sum = fma(factor, double(other), double(mine));
    // Without this operation, which changes nothing, Mesa hands the next step the unrounded double.
    return uintBitsToFloat(floatBitsToUint(float(sum)) ^ push.zero);
#else
    // The same three conversions. A compiler would drop a plain round trip, so the bits of both doubles
    // meet in an integer operation that changes nothing.
    uvec2 bits = unpackDouble2x32(double(other));
    bits.x ^= unpackDouble2x32(double(mine)).y & push.zero;
    return fma(push.factor, float(packDouble2x32(bits)), mine);
#endif
}

void main() {
    const uint lanes = report_lanes(), width = min(lanes, VB_COSINE_WIDTH);
    const uint first = vb_group() * gl_WorkGroupSize.x, index = first + local_index(lanes);
    // A lane past the end brings the identity, and stays for the shuffles.
    const float chain = sum_of_chain(angles[index % VB_COSINE_ANGLES]), own = index < push.n ? chain : 0;

    // A butterfly. In a narrow subgroup it starts over, so that every device makes five real shuffles.
    float value = own;
    uint distance = width / 2;
    [[unroll]] for (uint step = 0; step < VB_COSINE_STEPS; step++) {
        value = combine(value, subgroupShuffleXor(value, distance));
        distance = distance > 1 ? distance / 2 : width / 2;
    }

    if (index >= push.n)
        return;
    results[index] = vec2(own, value);
    const uint total = first / VB_COSINE_BLOCK * VB_COSINE_SPACING;
    if (!ELECTED) {
        // A compiler that saw the lanes share an address would add up their terms, and issue one atomic.
        atomicAdd(totals[total + (index & push.zero)], TERM(value));
        return;
    }
    // A wide subgroup holds several reductions. Their leaders take turns: a compiler that saw two of them at
    // one atomic would put a reduction of its own before it.
    for (uint leader = 0; leader < lanes; leader += width)
        if (lanes == width ? subgroupElect() : gl_SubgroupInvocationID == leader)
            atomicAdd(totals[total], TERM(value));
}
