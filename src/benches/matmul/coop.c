#include "benches/matmul/coop.h"

bool vb_coop_is_valid(const struct vb_case *bench_case) {
    return !vb_has_f16_sums(bench_case) || bench_case->value[0] == VB_MATRIX_F16;
}

enum vb_matrix_type vb_coop_matrix_type(const struct vb_case *bench_case) {
    return vb_has_f16_sums(bench_case) ? VB_MATRIX_F16_SUMS : (enum vb_matrix_type)bench_case->value[0];
}

struct vb_word vb_coop_variant(const struct vb_case *bench_case) {
    struct vb_word variant;
    VB_FORMAT(variant.text, "TYPE=%s%s", vb_type_variant(vb_type_chosen(bench_case, 0)),
              vb_has_f16_sums(bench_case) ? " HALF_SUMS=1" : "");
    return variant;
}

void vb_coop_require(struct vb_plan *plan) {
    static const enum vb_feature needs[VB_MATRIX_TYPE_COUNT][2] = {
        [VB_MATRIX_F16] = {VB_FLOAT_16, VB_FLOAT_16},
        [VB_MATRIX_I8] = {VB_INT_8, VB_INT_8},
        [VB_MATRIX_BF16] = {VB_BFLOAT_16, VB_BFLOAT_16_MATRIX},
        [VB_MATRIX_E4M3] = {VB_FLOAT_8, VB_FLOAT_8_MATRIX},
        [VB_MATRIX_E5M2] = {VB_FLOAT_8, VB_FLOAT_8_MATRIX},
    };
    if (!vb_coop_is_valid(&plan->config))
        vb_plan_skip(plan, "the case does not exist", "only f16 products have f16 sums");
    if (plan->caps.matrices_unknown)
        vb_plan_skip(plan, "this build's Vulkan headers are too old", "it lacks cooperative matrices");
    vb_plan_require(plan, VB_COOPERATIVE_MATRIX);
    vb_plan_require(plan, VB_MEMORY_MODEL);
    vb_plan_require(plan, needs[plan->config.value[0]][0]);
    vb_plan_require(plan, needs[plan->config.value[0]][1]);
    vb_type_require(plan, vb_type_chosen(&plan->config, 0));
}

struct vb_matrix_shape vb_coop_shape(struct vb_plan *plan) {
    vb_coop_require(plan);
    struct vb_matrix_shape shape = plan->caps.subgroup_matrix[vb_coop_matrix_type(&plan->config)];
    if (shape.m)
        return shape;
    vb_plan_skip(plan, "the device lacks cooperative matrices of this type", "it lists no shape for %s%s",
                 plan->config.bench->axes[0].choices[plan->config.value[0]],
                 vb_has_f16_sums(&plan->config) ? " with f16 sums" : "");
    return (struct vb_matrix_shape){16, 16, 16};
}

uint32_t vb_coop_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t subgroups) {
    // The narrowest is the width of the matrix instructions: 32 on AMD and NVIDIA, 8 or 16 on Intel.
    uint32_t size = vb_plan_tune(plan, axis, VB_MAX(plan->caps.min_subgroup_size, 1));
    vb_plan_tune_subgroup(plan, axis, size * subgroups);
    return size;
}

// The exact inputs of fp8 and of f16 sums are 1 and -1, and a sum of k of them stays below 8 sqrt(k).
void vb_coop_matmul_check_terms(struct vb_plan *plan) {
    bool fp8 = vb_type_is_fp8(vb_matmul_problem(&plan->config).type);
    const uint64_t root = (2U << (fp8 ? VB_FP8_SUM_BITS : VB_F16_SUM_BITS)) / 8;
    if ((fp8 || vb_has_f16_sums(&plan->config)) && plan->config.value[VB_MATMUL_K] > root * root)
        vb_plan_skip(plan, "the case cannot be checked", "%s sums of over %s terms need not be exact",
                     fp8 ? "fp8" : "f16", vb_show_count(root * root).text);
}
