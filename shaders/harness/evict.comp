#version 450
// Reads one word of every cache line of a large buffer. It only reads, so that no dirty lines are left
// for the timed kernel to write back.
#extension GL_GOOGLE_include_directive : require
#include "evict.h"

#include "../common.glsl"

layout(binding = 0) restrict buffer Data { uint data[]; };

void main() {
    const uint group = vb_group();
    if (group >= push.groups)
        return;
    uint line = group * VB_EVICT_WORKGROUP * VB_EVICT_LOADS + gl_LocalInvocationID.x, seen = 0;
    for (uint i = 0; i < VB_EVICT_LOADS; i++, line += VB_EVICT_WORKGROUP)
        seen |= data[line * (VB_EVICT_STRIDE / 4)];
    if (seen == push.zero) // never: the buffer holds poison
        data[0] = seen;
}
