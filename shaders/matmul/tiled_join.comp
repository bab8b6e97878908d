#version 450
// variants: TYPE=F32,F64,I8,F16
//
// Adds up the slices of a split k, in a fixed order, with one invocation per element of C.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "matmul.h"

#include "../common.glsl"
#include "tiled_types.glsl"

layout(constant_id = 1) const uint SLICES = 2;

const uint BATCH = 16; // loads in flight

// f16 sums are added in f32, and rounded once more.
#if TYPE == F16
#define STORED float16_t
#else
#define STORED REAL
#endif

layout(binding = 0) readonly restrict buffer Slices { STORED slices[]; };
layout(binding = 1) writeonly restrict buffer C { STORED c[]; };

void main() {
    const uint count = push.m * push.n, at = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (at >= count)
        return;
    REAL sum = REAL(0);
    for (uint first = 0; first + BATCH <= SLICES; first += BATCH)
        [[unroll]] for (uint i = 0; i < BATCH; i++)
            sum += REAL(slices[(first + i) * count + at]);
    [[unroll]] for (uint i = SLICES - SLICES % BATCH; i < SLICES; i++)
        sum += REAL(slices[i * count + at]);
    c[at] = STORED(sum);
}
