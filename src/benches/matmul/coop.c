#include "benches/matmul/coop.h"

void vb_coop_require(const struct vb_case *test, struct vb_plan *plan) {
    static const enum vb_feature needs[VB_MATRIX_TYPE_COUNT][2] = {
        [VB_MATRIX_F16] = {VB_FLOAT_16, VB_FLOAT_16},
        [VB_MATRIX_I8] = {VB_INT_8, VB_INT_8},
        [VB_MATRIX_BF16] = {VB_BFLOAT_16, VB_BFLOAT_16_MATRIX},
        [VB_MATRIX_E4M3] = {VB_FLOAT_8, VB_FLOAT_8_MATRIX},
        [VB_MATRIX_E5M2] = {VB_FLOAT_8, VB_FLOAT_8_MATRIX},
    };
    if (plan->caps.matrices_unknown)
        vb_plan_skip(plan, "this build's Vulkan headers are too old: it lacks cooperative matrices");
    vb_plan_require(plan, VB_COOPERATIVE_MATRIX);
    vb_plan_require(plan, VB_MEMORY_MODEL);
    vb_plan_require(plan, needs[test->value[0]][0]);
    vb_plan_require(plan, needs[test->value[0]][1]);
    vb_type_require(plan, vb_type_chosen(test, 0));
}

struct vb_matrix_shape vb_coop_shape(const struct vb_case *test, struct vb_plan *plan) {
    vb_coop_require(test, plan);
    struct vb_matrix_shape shape = plan->caps.subgroup_matrix[test->value[0]];
    if (shape.m)
        return shape;
    vb_plan_skip(plan, "the device lacks cooperative matrices of this type: it lists no shape for %s",
                 test->bench->axes[0].choices[test->value[0]]);
    return (struct vb_matrix_shape){16, 16, 16};
}

uint32_t vb_coop_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t subgroups) {
    // The narrowest is the width of the matrix instructions: 32 on AMD and NVIDIA, 8 or 16 on Intel.
    uint32_t size = vb_plan_tune(plan, axis, VB_MAX(plan->caps.min_subgroup_size, 1));
    vb_plan_tune_subgroup(plan, axis, size * subgroups);
    return size;
}
