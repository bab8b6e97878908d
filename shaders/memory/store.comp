#version 450
// variants: OP=WRITE,COPY,TRIAD
// Stores every word of an array: a hash of its index, a copy, or b + 3 c.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "stream.h"

#include "../common.glsl"

#define WRITE 1
#define COPY 2
#define TRIAD 3

layout(constant_id = 1) const uint ITEMS = 1; // stores per invocation

layout(binding = 0) restrict writeonly buffer Target { uvec4 target[]; };
layout(binding = 1) restrict readonly buffer First { uvec4 first[]; };
#if OP == TRIAD
layout(binding = 2) restrict readonly buffer Second { vec4 second[]; };
#endif

uvec4 value(uint at) {
#if OP == WRITE
    return vb_stream_hash(at) * first[0];
#elif OP == COPY
    return first[at];
#else
    return floatBitsToUint(uintBitsToFloat(first[at]) + VB_TRIAD_SCALE * second[at]);
#endif
}

void main() {
    const uint size = gl_WorkGroupSize.x, start = vb_group() * size * ITEMS + gl_LocalInvocationID.x;
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        const uint at = start + i * size;
        if (at < push.words)
            target[at] = value(at);
    }
}
