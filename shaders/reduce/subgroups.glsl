// A workgroup's reduction in two levels: within each subgroup, then over their results in the first one.
// The including shader defines reduce_subgroup.
#extension GL_KHR_shader_subgroup_ballot : require
#include "../lanes.glsl"

layout(constant_id = 3) const uint SUBGROUP = 0;      // the required size, or 0 if none could be required
layout(constant_id = 4) const uint MAX_SUBGROUPS = 1; // in a workgroup

layout(binding = 2) writeonly restrict buffer Report { uint lanes_that_ran; };

shared VALUE partial[MAX_SUBGROUPS];

VALUE reduce_subgroup(VALUE value, uint lanes);

void main() {
    const uint group = vb_group(), counted = vb_count_lanes(), lanes = SUBGROUP != 0 ? SUBGROUP : counted;
    VALUE value = reduce_subgroup(load_block(group), lanes);
    if (subgroupElect())
        partial[gl_SubgroupID] = value;
    barrier();
    if (gl_SubgroupID != 0)
        return;
    value = identity();
    for (uint i = gl_SubgroupInvocationID; i < gl_NumSubgroups; i += lanes)
        value = combine(value, partial[i]);
    value = reduce_subgroup(value, lanes);
    if (subgroupElect()) {
        publish(group, value);
        if (group == 0)
            lanes_that_ran = counted;
    }
}
