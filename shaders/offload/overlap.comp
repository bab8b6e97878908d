#version 450
// Adds 1 to each element `fmas` times, in place, as a chain of multiply-adds. An invocation has four chains.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "overlap.h"

#include "../common.glsl"

layout(binding = 0) restrict buffer Chunk { vec4 chunk[]; };

void main() {
    const uint i = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (i >= push.words)
        return;
    const vec4 one = vec4(float(push.one));
    vec4 x = chunk[i];
    for (uint turn = 0; turn < push.fmas / VB_OVERLAP_UNROLL; turn++)
        [[unroll]] for (uint k = 0; k < VB_OVERLAP_UNROLL; k++)
            x = fma(x, one, one);
    for (uint k = 0; k < push.fmas % VB_OVERLAP_UNROLL; k++)
        x = fma(x, one, one);
    chunk[i] = x;
}
