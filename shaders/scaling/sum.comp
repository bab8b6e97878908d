#version 450
// variants: CLOCK=NONE,SUBGROUP,DEVICE
// Sums words on a given number of workgroups, each of which notes when it started and ended.
#extension GL_GOOGLE_include_directive : require

#define NONE 1
#define SUBGROUP 2
#define DEVICE 3
#if CLOCK == DEVICE
#extension GL_EXT_shader_realtime_clock : require
#define NOW clockRealtime2x32EXT()
#elif CLOCK == SUBGROUP
#extension GL_ARB_shader_clock : require
#define NOW clock2x32ARB()
#else
#define NOW uvec2(0)
#endif

#include "shares.glsl"

layout(binding = 0) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) buffer Total { uint total; };
layout(binding = 2) writeonly buffer Stamps { uvec4 stamps[]; };

void main() {
    const uint group = vb_group(), size = gl_WorkGroupSize.x, t = gl_LocalInvocationID.x;
    if (group >= push.groups)
        return;
    uvec2 start = uvec2(0);
    if (t == 0)
        start = NOW;
    start_sum();
    const uint end = min(first_item(group + 1), push.n / 4);
    uint at = first_item(group) + t;
    uvec4 sum = uvec4(0);
    for (; at + (VB_SUM_LOADS - 1) * size < end; at += VB_SUM_LOADS * size)
        [[unroll]] for (uint i = 0; i < VB_SUM_LOADS; i++)
            sum += quads[at + i * size];
    for (; at < end; at += size)
        sum += quads[at];
    if (group == 0 && t < push.n % 4)
        sum.x += words[push.n - 1 - t];
    finish_sum(sum.x + sum.y + sum.z + sum.w);
    if (t == 0) {
        atomicAdd(total, workgroup_sum);
        stamps[group] = uvec4(start, NOW);
    }
}
