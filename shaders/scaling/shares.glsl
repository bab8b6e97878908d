#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "shares.h"

#include "../common.glsl"

// A workgroup's items end where those of the next one start. The last row may be short.
uint first_item(uint group) {
    return (group * push.rows + min(group, push.extra)) * gl_WorkGroupSize.x;
}

shared uint workgroup_sum;

void start_sum() {
    if (gl_LocalInvocationID.x == 0)
        workgroup_sum = 0;
    barrier();
}

void finish_sum(uint value) {
    value = subgroupAdd(value);
    if (subgroupElect())
        atomicAdd(workgroup_sum, value);
    barrier();
}
