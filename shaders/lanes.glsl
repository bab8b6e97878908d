// The subgroup size that really runs. gl_SubgroupSize will not do: Intel compiles 8 or 16 lanes, and still
// reports 32. Needs GL_KHR_shader_subgroup_ballot, and every lane active.
uint vb_count_lanes() {
    return subgroupBallotBitCount(subgroupBallot(true));
}
