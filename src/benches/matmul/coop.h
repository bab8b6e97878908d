// What the cooperative-matrix kernels share: their types, and the shapes that the driver lists.
#pragma once

#include "benches/numbers.h"

// This is the first axis of each kernel. Its choices are in the order of enum vb_matrix_type.
#define VB_COOP_TYPE                                                                                         \
    {                                                                                                        \
        "type", "of A and B; i8 is summed in i32, and the rest in f32",                                      \
            VB_CHOICES("f16", "i8", "bf16", "e4m3", "e5m2")                                                  \
    }

#define VB_COOP_SUBGROUP                                                                                     \
    { "subgroup", "invocations that hold a matrix", .min = 1, .max = 128, .tunable = true }

// Matrix units do not add as IEEE 754 says, and Vulkan does not ask them to. docs/matrix-units.md has the
// sources. Sums of fp8 products may keep only this many bits after the leading one, and drop the rest.
enum { VB_FP8_SUM_BITS = 13 };

// Works like vb_numbers_fill, but its exact inputs stay exact when a matrix unit sums `terms` products.
void vb_coop_fill(enum vb_type type, void *data, uint64_t count, bool exact, uint64_t terms,
                  uint64_t *random);

// The fill and the check of a matmul on the matrix units.
void vb_coop_matmul_fill(struct vb_job *job);
bool vb_coop_matmul_verify(struct vb_job *job, struct vb_error *error);

// Skips if the sums of this matmul cannot be checked exactly.
void vb_coop_matmul_check_terms(const struct vb_case *bench_case, struct vb_plan *plan);

// Skips unless the device has cooperative matrices, and the case's type for their elements.
void vb_coop_require(const struct vb_case *bench_case, struct vb_plan *plan);

// Returns the shape of a subgroup's product. If the driver lists none, it skips and returns a placeholder.
struct vb_matrix_shape vb_coop_shape(const struct vb_case *bench_case, struct vb_plan *plan);

// Chooses the subgroup size to require, for a workgroup of so many `subgroups`. It is never 0.
uint32_t vb_coop_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t subgroups);
