#version 450
// Zeroes the state of scan/lookback. vkCmdFillBuffer would need transfer barriers, which can cost more.
#extension GL_GOOGLE_include_directive : require
#include "scan.h"

#include "../common.glsl"

layout(binding = 0) restrict writeonly buffer State { uint state[]; };

void main() {
    const uint at = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (at < push.n)
        state[at] = 0;
}
