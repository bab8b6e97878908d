#version 450
// Computes c = a + b, 16 bytes per invocation. The arrays are padded to that, so there is no tail.
#extension GL_GOOGLE_include_directive : require
#include "add.h"

#include "../common.glsl"

layout(binding = 0) readonly restrict buffer A { vec4 a[]; };
layout(binding = 1) readonly restrict buffer B { vec4 b[]; };
layout(binding = 2) writeonly restrict buffer C { vec4 c[]; };

void main() {
    const uint i = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (i < push.words)
        c[i] = a[i] + b[i];
}
