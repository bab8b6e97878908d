#version 450
// One invocation follows a chain of links, from where the dispatch before left off.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "latency.h"

#include "../common.glsl"

layout(binding = 0) restrict readonly buffer Links { uint links[]; };
layout(binding = 1) restrict buffer Cursor { uint cursor; };
layout(binding = 2) restrict buffer Result { uint result[]; };

// Reads every link once. Other cases run in between, and one sample is too short to fill a large cache.
void reset(uint line) {
    if (line == 0) {
        result[VB_CHASE_START] = cursor;
        result[VB_CHASE_SUM] = 0;
    }
    // No link has this value, but the compiler must load it to know.
    if (line < push.lines && links[line * VB_CHASE_LINE] == 1)
        result[VB_CHASE_START] = 1;
}

void chase(uint at) {
    uint sum = 0, left = push.steps;
    [[dont_unroll]] for (; left >= VB_CHASE_UNROLL; left -= VB_CHASE_UNROLL)
        [[unroll]] for (uint i = 0; i < VB_CHASE_UNROLL; i++) {
            at = links[at];
            sum += at;
        }
    [[dont_unroll]] for (; left > 0; left--) {
        at = links[at];
        sum += at;
    }
    cursor = at;
    result[VB_CHASE_SUM] += sum;
    result[VB_CHASE_END] = at;
}

void main() {
    const uint invocation = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (push.steps == 0)
        reset(invocation);
    else if (invocation == 0)
        // An address that is known to be uniform would go through AMD's scalar cache, not the usual one.
        chase(cursor + (gl_LocalInvocationID.x & push.zero));
}
