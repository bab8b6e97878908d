#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "latency.h"

#include "../common.glsl"

layout(binding = 0) readonly restrict buffer Operand { uint operand; };
layout(binding = 1) coherent restrict buffer Words { uint words[]; }; // the counter, and the sum of its values

uint seen = 0, sum = 0;

// The address is always the counter's, but is not known until the atomic before has come back.
void advance(uint amount) {
    seen = atomicAdd(words[seen & push.zero], amount);
    sum += seen;
}

void main() {
    const uint amount = operand + vb_group();
    for (uint pass = 0; pass < push.steps / VB_ATOMIC_LATENCY_UNROLL; pass++)
        [[unroll]] for (uint step = 0; step < VB_ATOMIC_LATENCY_UNROLL; step++)
            advance(amount);
    for (uint step = 0; step < push.steps % VB_ATOMIC_LATENCY_UNROLL; step++)
        advance(amount);
    words[1] = sum;
}
