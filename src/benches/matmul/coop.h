// What the cooperative-matrix kernels share: their types, and the shapes that the driver lists.
#pragma once

#include "benches/matmul/matmul.h"

// clang-format off
// This is the first axis of each kernel. Its choices are in the order of enum vb_matrix_type.
#define VB_COOP_TYPE \
    {"type", "of A and B; i8 is summed in i32, and the rest as sums says", \
     VB_CHOICES("f16", "i8", "bf16", "e4m3", "e5m2")}
#define VB_COOP_SUMS {"sums", "the type of the sums; f16 needs type=f16", VB_CHOICES("f32", "f16"), .optional = true}
#define VB_COOP_SUBGROUP {"subgroup", "invocations that hold a matrix", .min = 1, .max = 128, .tunable = true}
// clang-format on

// Whether the case's sums go with its type. It serves as `is_valid`.
bool vb_coop_is_valid(const struct vb_case *bench_case);

enum vb_matrix_type vb_coop_matrix_type(const struct vb_case *bench_case);

// Returns the defines that choose the case's variant of a shader, such as "TYPE=I8".
struct vb_word vb_coop_variant(const struct vb_case *bench_case);

// Skips if the sums of this matmul cannot be checked exactly.
void vb_coop_matmul_check_terms(struct vb_plan *plan);

// Skips unless the device has cooperative matrices, and the case's type for their elements.
void vb_coop_require(struct vb_plan *plan);

// Returns the shape of a subgroup's product. If the driver lists none, it skips and returns a placeholder.
struct vb_matrix_shape vb_coop_shape(struct vb_plan *plan);

// Chooses the subgroup size to require, for a workgroup of so many `subgroups`. It is never 0.
uint32_t vb_coop_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t subgroups);
