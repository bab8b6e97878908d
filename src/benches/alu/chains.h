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
    enum vb_type type;              // of the output's numbers; integers are compared as 32-bit words
    double ends[4 * VB_CHAIN_ROWS]; // a chain is up to four numbers, side by side
    double tolerance;
};

// Returns how many numbers one value holds: 4 for bf16, 2 for f16, which is packed, and otherwise 1.
uint32_t vb_chain_width(enum vb_type type);

// Returns the number of steps in all the chains together.
double vb_chain_steps(const struct vb_case *bench_case);

// Plans one dispatch of `shader` over the chains. `constant` is its specialization constant 3. The operands
// of bf16 are matrices, of four values each.
void vb_chain_plan(const struct vb_case *bench_case, struct vb_plan *plan, const struct vb_shader *shader,
                   enum vb_type type, uint32_t constant);

// Fills values of 32 or 64 bits at random, and replays the steps x = multiply_add(a, y, x) and
// y = multiply_add(c, x, y). The operands get the bits of `odd`, because an odd factor loses no bit.
void vb_chain_fill_integers(struct vb_job *job, uint64_t odd,
                            uint64_t (*multiply_add)(uint64_t, uint64_t, uint64_t));

// Compares the end of every chain with the job's reference.
bool vb_chain_verify(struct vb_job *job, struct vb_error *error);
