// What the arithmetic kernels share: many independent chains of steps. shaders/alu/chains.h defines them.
#pragma once

#include "benches/kernel.h"
#include "shaders/alu/chains.h"

// The first axis is each kernel's own.
enum { VB_CHAIN_KIND, VB_CHAIN_N, VB_CHAIN_STEPS, VB_CHAIN_WORKGROUP, VB_CHAIN_ITEMS, VB_CHAIN_UNROLL };
enum { VB_CHAIN_INPUT, VB_CHAIN_OUTPUT };

// The input's values: the two operands, and then x and y of each row.
enum { VB_CHAIN_A, VB_CHAIN_C, VB_CHAIN_STARTS, VB_CHAIN_VALUES = VB_CHAIN_STARTS + 2 * VB_CHAIN_ROWS };

// clang-format off
#define VB_CHAIN_AXES(most_steps) \
    {"n", "independent chains", .min = 1, .max = VB_GIB, .initial = 4096, .safe = 1024}, \
    {"steps", "of each chain", .min = 1, .max = (most_steps), .initial = 256}, \
    VB_WORKGROUP_AXIS, \
    {"items", "chains an invocation", .min = 1, .max = 16, .tunable = true}, \
    {"unroll", "steps a turn of the loop", .min = 1, .max = 128, .tunable = true}
// clang-format on

// The job's reference, which `fill` works out.
struct vb_chain_ends {
    enum vb_type type;              // of the output's numbers
    double ends[2 * VB_CHAIN_ROWS]; // an f16 chain is two numbers, side by side
    double tolerance;
};

// Returns how many numbers one value holds: 2 for f16, which is packed, and otherwise 1.
uint32_t vb_chain_width(enum vb_type type);

// Returns the number of steps in all the chains together.
double vb_chain_steps(const struct vb_case *bench_case);

// Plans one dispatch of `shader` over the chains. `constant` is its specialization constant 3.
void vb_chain_plan(const struct vb_case *bench_case, struct vb_plan *plan, const struct vb_shader *shader,
                   enum vb_type type, uint32_t constant);

// Fills with random words, and replays steps that add `product` to x, and then to y.
void vb_chain_fill_integers(struct vb_job *job, uint32_t (*product)(uint32_t, uint32_t));

// Compares the end of every chain with the job's reference.
bool vb_chain_verify(struct vb_job *job, struct vb_error *error);
