// What the reductions share: the problem, its data, its check, and the plan of a tree of passes.
#pragma once

#include "benches/numbers.h"

// reduce/atomic has no `finish`, so its tunable axes start one earlier. The type's choices are in the order
// of enum vb_type.
enum {
    VB_REDUCE_TYPE,
    VB_REDUCE_OP,
    VB_REDUCE_N,
    VB_REDUCE_FINISH,
    VB_REDUCE_WORKGROUP,
    VB_REDUCE_ITEMS,
    VB_REDUCE_SUBGROUP
};
enum { VB_REDUCE_INPUT, VB_REDUCE_RESULT, VB_REDUCE_LANES };

// clang-format off
#define VB_REDUCE_PROBLEM \
    {"type", "of the elements; f16 is combined as f32", VB_CHOICES("f32", "f16", "f64", "u32")}, \
    {"op", "a u32 sum wraps around", VB_CHOICES("sum", "min", "max")}, \
    {"n", "elements", .min = 1, .max = 2 * VB_GIB, .initial = 64 * VB_KIB, .safe = 64 * VB_KIB}
#define VB_REDUCE_TUNABLES \
    {"workgroup", "invocations", .min = 2, .max = 1024, .tunable = true}, \
    {"items", "loads an invocation", .min = 1, .max = 256, .tunable = true}
#define VB_REDUCE_TREE_AXES \
    VB_REDUCE_PROBLEM, \
    {"finish", "how the workgroups' results meet: a further pass, or an atomic", VB_CHOICES("pass", "atomic")}, \
    VB_REDUCE_TUNABLES
#define VB_REDUCE_SUBGROUP_AXES \
    VB_REDUCE_TREE_AXES, \
    {"subgroup", "lanes to require", .min = 1, .max = 128, .tunable = true}
// clang-format on

#define VB_REDUCE_COMMON                                                                                     \
    .work_unit = "B", .work_formula = "n * the size of an element", .work = vb_reduce_work,                  \
    .fill = vb_reduce_fill, .verify = vb_reduce_verify,                                                      \
    .check =                                                                                                 \
        "Exactly on small integers, with a minimum or maximum planted in the last element. Then on the "     \
        "random data that is timed: a float sum within a rounding bound, and the rest exactly."

double vb_reduce_work(const struct vb_case *bench_case);
void vb_reduce_fill(struct vb_job *job);
bool vb_reduce_verify(struct vb_job *job, struct vb_error *error);

// Adds the buffers for the input and the result.
void vb_reduce_plan_buffers(const struct vb_case *bench_case, struct vb_plan *plan);

// Returns the shader for inputs of `type`. With `atomic`, it also requires the features of that atomic.
const struct vb_shader *vb_reduce_shader(const struct vb_case *bench_case, struct vb_plan *plan,
                                         enum vb_type type, bool atomic);

// Adds a dispatch that reduces `n` elements of one buffer into another. With n = 0 it stores the identity.
void vb_reduce_dispatch(struct vb_plan *plan, uint32_t program, uint64_t n, uint64_t block, uint32_t from,
                        uint32_t to);

// Plans passes until one result is left. With `subgroups`, the shader reduces within subgroups first.
void vb_reduce_plan_tree(const struct vb_case *bench_case, struct vb_plan *plan, bool subgroups);
