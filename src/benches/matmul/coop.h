// What the cooperative-matrix kernels share: their types, and the shapes that the driver lists.
#pragma once

#include "benches/matmul/matmul.h"

// clang-format off
// This is the first axis of each kernel. Its choices are in the order of enum vb_matrix_type.
#define VB_COOP_TYPE \
    {"type", "of A and B; i8 is summed in i32, and the rest in f32", \
     VB_CHOICES("f16", "i8", "bf16", "e4m3", "e5m2")}
#define VB_COOP_SUBGROUP {"subgroup", "invocations that hold a matrix", .min = 1, .max = 128, .tunable = true}
// clang-format on

// Skips if the sums of this matmul cannot be checked exactly.
void vb_coop_matmul_check_terms(struct vb_plan *plan);

// Skips unless the device has cooperative matrices, and the case's type for their elements.
void vb_coop_require(struct vb_plan *plan);

// Returns the shape of a subgroup's product. If the driver lists none, it skips and returns a placeholder.
struct vb_matrix_shape vb_coop_shape(struct vb_plan *plan);

// Chooses the subgroup size to require, for a workgroup of so many `subgroups`. It is never 0.
uint32_t vb_coop_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t subgroups);
