#version 450
// variants: TYPE=U32,U64
// Loads data as the reductions do, and does the least work that can be checked: one integer sum per workgroup.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "stream.h"

#include "../common.glsl"

layout(constant_id = 1) const uint ITEMS = 16; // loads per invocation
layout(constant_id = 2) const bool WRAP = false;

// More loads than a GPU can have in flight would only make the code longer.
const uint UNROLL = ITEMS <= 64 ? ITEMS : 16;

#if TYPE == U64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) readonly buffer Words { u64vec2 words[]; };
#else
layout(binding = 0) readonly buffer Words { uvec4 words[]; };
#endif
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint total;

uint load(uint at) {
    if (WRAP)
        at &= push.mask;
#if TYPE == U64
    const u64vec2 pair = words[at];
    const uvec4 word = uvec4(unpackUint2x32(pair.x), unpackUint2x32(pair.y));
#else
    const uvec4 word = words[at];
#endif
    return word.x + word.y + word.z + word.w;
}

void main() {
    const uint size = gl_WorkGroupSize.x, t = gl_LocalInvocationID.x, group = vb_group();
    const uint start = group * size * ITEMS;
    if (t == 0)
        total = 0;
    barrier();
    uint sum = 0;
    if (start + size * ITEMS <= push.words) {
        for (uint first = 0; first < ITEMS; first += UNROLL)
            [[unroll]] for (uint i = 0; i < UNROLL; i++)
                sum += load(start + t + (first + i) * size);
    } else {
        for (uint at = start + t; at < push.words; at += size)
            sum += load(at);
    }
    atomicAdd(total, sum);
    barrier();
    if (t == 0 && start < push.words)
        sums[group] = total;
}
