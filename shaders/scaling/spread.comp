#version 450
// Arithmetic that touches no memory: each workgroup sums a chain of multiply-adds over its items.
#extension GL_GOOGLE_include_directive : require
#include "shares.glsl"

layout(binding = 0) readonly buffer Terms { uint key, factor, addend; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

void main() {
    const uint group = push.first_group + vb_group(), t = gl_LocalInvocationID.x;
    if (group >= push.groups)
        return;
    start_sum();
    const uint end = min(first_item(group + 1), push.n), k = key, a = factor, c = addend;
    uint sum = 0;
    for (uint item = first_item(group) + t; item < end; item += gl_WorkGroupSize.x) {
        // Without the xor the chain would be linear in the loop's counter, and could become one addition.
        uint x = item ^ k;
        [[unroll]] for (uint i = 0; i < VB_SPREAD_STEPS; i++)
            x = x * a + c;
        sum += x;
    }
    finish_sum(sum);
    if (t == 0)
        sums[group] = workgroup_sum;
}
