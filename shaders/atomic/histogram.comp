#version 450
// Counts 32-bit keys, each the number of its bin: straight into the result, or into a copy in shared memory
// that each workgroup adds to the result at its end.
#extension GL_GOOGLE_include_directive : require
#include "histogram.h"

#include "../common.glsl"

layout(constant_id = 1) const uint ITEMS = 16; // 16-byte loads per invocation
layout(constant_id = 2) const bool PRIVATE = false;
layout(constant_id = 3) const uint PRIVATE_BINS = 1;

layout(binding = 0) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) restrict buffer Bins { uint bins[]; };

shared uint private_bins[PRIVATE_BINS];

void count(uint key) {
    if (PRIVATE)
        atomicAdd(private_bins[key], 1);
    else
        atomicAdd(bins[key], 1);
}

void main() {
    const uint size = gl_WorkGroupSize.x, t = gl_LocalInvocationID.x, whole_quads = push.n / 4;
    const uint first = vb_group() * size * ITEMS + t;
    if (PRIVATE) {
        for (uint bin = t; bin < PRIVATE_BINS; bin += size)
            private_bins[bin] = 0;
        barrier();
    }
    for (uint i = 0, at = first; i < ITEMS && at < whole_quads; i++, at += size) {
        const uvec4 quad = quads[at];
        count(quad.x);
        count(quad.y);
        count(quad.z);
        count(quad.w);
    }
    if (first == 0)
        for (uint at = whole_quads * 4; at < push.n; at++)
            count(keys[at]);
    if (PRIVATE) {
        barrier();
        for (uint bin = t; bin < PRIVATE_BINS; bin += size)
            if (private_bins[bin] != 0)
                atomicAdd(bins[bin], private_bins[bin]);
    }
}
