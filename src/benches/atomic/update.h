// The axes, the plan and the check of atomic/global and atomic/shared. shaders/atomic/update.h defines their
// work.
#pragma once

#include "benches/numbers.h"

enum {
    VB_UPDATE_TYPE,
    VB_UPDATE_OP,
    VB_UPDATE_ADDRESSES,
    VB_UPDATE_N,
    VB_UPDATE_LAYOUT,
    VB_UPDATE_LANES,
    VB_UPDATE_INDEX,
    VB_UPDATE_AXES
};
enum { VB_UPDATE_TABLE, VB_UPDATE_REPORT };

// clang-format off
#define VB_UPDATE_PROBLEM \
    {"type", "of a word", VB_CHOICES("u32", "u64", "f32")}, \
    {"op", "cas adds in a compare-and-swap loop", VB_CHOICES("add", "min", "exchange", "cas")}, \
    {"addresses", "words that share the updates", .min = 1, .max = 256 * VB_MIB, .initial = 1}, \
    {"n", "updates", .min = 1, .max = 512 * VB_MIB, .initial = 64 * VB_KIB, .safe = 4096}, \
    {"layout", "words adjacent, or a 128-byte cache line apart", VB_CHOICES("packed", "line"), .optional = true}, \
    {"lanes", "an atomic from every lane, or from one a subgroup (needs addresses=1)", VB_CHOICES("all", "elected"), .optional = true}, \
    {"index", "whether the compiler is told the number of addresses, and so can merge atomics", VB_CHOICES("opaque", "known"), .optional = true}
// clang-format on

#define VB_UPDATE_COMMON                                                                                     \
    .work_unit = "OP", .work_formula = "n", .work = vb_update_work, .verify = vb_update_verify,              \
    .check =                                                                                                 \
        "The host replays the updates. Every word must match exactly; after exchanges, each must hold "      \
        "some invocation's last operand, and the words that came back must add up to those that went in."

double vb_update_work(const struct vb_case *bench_case);
bool vb_update_verify(struct vb_job *job, struct vb_error *error);
// Plans the updates on a table in a buffer or, with `shared`, on one in each workgroup's shared memory.
void vb_update_plan(const struct vb_case *bench_case, struct vb_plan *plan, bool shared, uint32_t workgroup);
