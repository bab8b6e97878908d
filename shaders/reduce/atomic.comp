#version 450
// variants: TYPE=F32,U32,F16,F64 FINISH=ADD,ORDER
// The baseline: one atomic per element, all on one address.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void main() {
    const uint first = vb_group() * gl_WorkGroupSize.x * ITEMS + gl_LocalInvocationID.x;
    if (push.n == 0 && first == 0)
        results[0] = identity();
    // This is 0 in every lane. A compiler that knew so would reduce in the subgroup, and issue one atomic.
    const uint target = gl_LocalInvocationID.x & push.zero;
    for (uint i = 0, at = first; i < ITEMS && at < push.n; i++, at += gl_WorkGroupSize.x)
        combine_atomically(target, VALUE(elements[at]));
}
