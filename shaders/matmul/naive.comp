#version 450
// Each invocation computes one element of C, and reads both operands from memory. Neighbouring lanes take
// neighbouring columns.
#extension GL_GOOGLE_include_directive : require
#include "matmul.h"

#include "../common.glsl"

layout(constant_id = 1) const uint COLUMNS = 32; // of a workgroup's tile

layout(binding = 0) readonly restrict buffer A { float a[]; };
layout(binding = 1) readonly restrict buffer B { float b[]; };
layout(binding = 2) writeonly restrict buffer C { float c[]; };

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x;
    const uint row = group / push.tiles_n * (gl_WorkGroupSize.x / COLUMNS) + t / COLUMNS;
    const uint column = group % push.tiles_n * COLUMNS + t % COLUMNS;
    if (row >= push.m || column >= push.n)
        return;
    float sum = 0;
    for (uint i = 0; i < push.k; i++)
        sum += a[row * push.k + i] * b[i * push.n + column];
    c[row * push.n + column] = sum;
}
