#version 450
// variants: TYPE=F32,U32,F16,F64 FINISH=STORE,ADD,ORDER
// A tree in shared memory, with a barrier at each level and no subgroup operations.
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

shared VALUE tree[gl_WorkGroupSize.x];

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x;
    VALUE value = load_block(group);
    [[unroll]] for (uint width = gl_WorkGroupSize.x / 2; width > 0; width /= 2) {
        if (t >= width && t < 2 * width)
            tree[t] = value;
        barrier();
        if (t < width)
            value = combine(value, tree[t + width]);
    }
    if (t == 0)
        publish(group, value);
}
