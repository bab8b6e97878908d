// What subgroup/latency and subgroup/throughput share: chains of steps that pass values between lanes.
#pragma once

#include "benches/subgroup/whole.h"

enum { VB_EXCHANGE_OP, VB_EXCHANGE_SIZE, VB_EXCHANGE_SUBGROUP, VB_EXCHANGE_AXES };

enum vb_exchange_op { VB_BY_SHUFFLE, VB_BY_BROADCAST, VB_BY_BALLOT, VB_BY_ADD, VB_BY_SHARED, VB_BY_BARRIER };

// clang-format off
#define VB_EXCHANGE_OP_AXIS \
    {"op", "shared passes a value through shared memory in a subgroup; barrier does so across the workgroup", \
     VB_CHOICES("shuffle", "broadcast", "ballot", "add", "shared", "barrier"), .contrast = true}
// clang-format on

#define VB_EXCHANGE_COMMON                                                                                   \
    .fill = vb_exchange_fill,                                                                                \
    .check =                                                                                                 \
        "The host replays a workgroup's steps at the subgroup size that ran. Every lane must match exactly."

struct vb_exchange {
    uint32_t workgroup, invocations, chains, steps;
};

void vb_exchange_plan(const struct vb_case *bench_case, struct vb_plan *plan, struct vb_exchange shape);
void vb_exchange_fill(struct vb_job *job);
bool vb_exchange_verify(struct vb_job *job, uint64_t steps, struct vb_error *error);
