// What the kernels that share a fixed job among workgroups have in common.
#pragma once

#include "benches/kernel.h"
#include "shaders/scaling/shares.h"

enum { VB_SHARES_GROUPS, VB_SHARES_N, VB_SHARES_WORKGROUP };

#define VB_SHARES_GROUPS_AXIS                                                                                \
    "groups", "workgroups; fewer if there is too little to share", .min = 1, .initial = 16
#define VB_SHARES_N_RANGE .min = 1, .max = VB_GIB, .initial = VB_MIB, .safe = VB_MIB

// Returns the push constants for a plan whose workgroup size is chosen, where an item is `width` of the n
// elements. No workgroup is left without work, so a small probe of a case with many workgroups is quick too.
static inline struct vb_shares_push vb_shares(const struct vb_plan *plan, uint64_t width) {
    const uint64_t *value = plan->config.value;
    uint64_t rows = vb_div_up(value[VB_SHARES_N], width * value[VB_SHARES_WORKGROUP]);
    uint64_t groups = VB_MIN(value[VB_SHARES_GROUPS], rows);
    return (struct vb_shares_push){
        .groups = (uint32_t)groups,
        .rows = (uint32_t)(rows / groups),
        .extra = (uint32_t)(rows % groups),
        .n = (uint32_t)value[VB_SHARES_N],
    };
}
