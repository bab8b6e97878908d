#include "benches/whole.h"

struct vb_program vb_whole_program(struct vb_plan *plan, size_t subgroup_axis, uint32_t workgroup) {
    vb_plan_require(plan, VB_SUBGROUP_BALLOT);
    uint32_t lanes = vb_plan_tune_subgroup(plan, subgroup_axis, workgroup);
    if (!lanes && workgroup < plan->caps.subgroup_size)
        vb_plan_skip(plan, VB_SKIP_CONFIG, "a workgroup of %u does not fill a subgroup of %u", workgroup,
                     plan->caps.subgroup_size);
    vb_plan_buffer(plan, VB_OUTPUT, 1, 4);
    return (struct vb_program){.constants = {workgroup, lanes}, .subgroup_size = lanes};
}

bool vb_whole_lanes(struct vb_job *job, uint32_t *reported, struct vb_error *error) {
    const struct vb_program *program = &job->plan->programs[0];
    uint32_t lanes = *(const uint32_t *)job->data[VB_WHOLE_LANES];
    if (!vb_is_power_of_two(lanes) || lanes > program->constants[0] ||
        (program->subgroup_size && lanes != program->subgroup_size))
        return vb_wrong(error, "the kernel reports subgroups of %u lanes", lanes);
    vb_read_fact(&job->readings, "subgroup", lanes);
    *reported = lanes;
    return true;
}
