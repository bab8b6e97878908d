// What a kernel needs to number its lanes. Its workgroup is a whole number of subgroups.
#extension GL_KHR_shader_subgroup_ballot : require
#include "common.glsl"
#include "lanes.glsl"

layout(constant_id = 1) const uint SUBGROUP = 0; // the required size, or 0 if none could be required

layout(binding = 2) writeonly restrict buffer Report { uint lanes_that_ran; };

// The subgroup size, which the host needs in order to check the results. Call it with every lane active.
uint report_lanes() {
    const uint counted = vb_count_lanes();
    if (vb_group() == 0 && gl_LocalInvocationIndex == 0)
        lanes_that_ran = counted;
    return SUBGROUP != 0 ? SUBGROUP : counted;
}

// Within the workgroup. gl_LocalInvocationIndex will not do: it has no defined mapping to lanes.
uint local_index(uint lanes) {
    return gl_SubgroupID * lanes + gl_SubgroupInvocationID;
}
