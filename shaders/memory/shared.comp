#version 450
// Loads from shared memory, with neighbouring invocations `stride` words apart. The rows are at constant
// offsets, so a load costs one addition and no address arithmetic.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "shared.h"

#include "../common.glsl"

layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint table[VB_BANK_WORDS];

void main() {
    const uint size = gl_WorkGroupSize.x, invocation = vb_group() * size + gl_LocalInvocationID.x;
    for (uint at = gl_LocalInvocationID.x; at < VB_BANK_WORDS; at += size)
        table[at] = words[at];
    barrier();
    uint sum = 0;
    [[dont_unroll]] for (uint turn = 0; turn < VB_BANK_TURNS; turn++) {
        const uint first = (invocation * push.stride + turn) % VB_BANK_SPAN;
        [[unroll]] for (uint row = 0; row < VB_BANK_ROWS; row++)
            sum += table[first + row * VB_BANK_PITCH];
    }
    if (invocation < push.n)
        sums[invocation] = sum;
}
