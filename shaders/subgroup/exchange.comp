#version 450
// variants: OP=SHUFFLE,BROADCAST,BALLOT,ADD,SHARED,BARRIER
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "exchange.h"

#include "../whole.glsl"

#define SHUFFLE 1
#define BROADCAST 2
#define BALLOT 3
#define ADD 4
#define SHARED 5
#define BARRIER 6

#if OP == SHUFFLE
#extension GL_KHR_shader_subgroup_shuffle : require
#elif OP == ADD
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

layout(constant_id = 2) const uint CHAINS = 1; // independent ones in each lane
const uint UNROLL = VB_EXCHANGE_UNROLL / CHAINS;

layout(binding = 0) readonly restrict buffer Keys { uint keys[]; };
layout(binding = 1) writeonly restrict buffer Results { uint results[]; };

#if OP == SHARED || OP == BARRIER
// Steps use the two halves in turn, so one barrier a step is enough.
shared uint slots[2 * CHAINS * gl_WorkGroupSize.x];
#define SLOT(step, chain, lane) slots[((step) % 2 * CHAINS + (chain)) * gl_WorkGroupSize.x + (lane)]
#endif

uint local, neighbour, key[VB_EXCHANGE_MAX_CHAINS], x[VB_EXCHANGE_MAX_CHAINS];

// Each chain takes one operation and one addition. None settles on a value, so every step shows at the end.
void advance(uint step) {
#if OP == SHARED || OP == BARRIER
    [[unroll]] for (uint c = 0; c < CHAINS; c++)
        SLOT(step, c, local) = x[c];
#endif
#if OP == SHARED
    subgroupBarrier();
#elif OP == BARRIER
    barrier();
#endif
    [[unroll]] for (uint c = 0; c < CHAINS; c++) {
#if OP == SHUFFLE
        x[c] = subgroupShuffle(x[c], neighbour) + key[c];
#elif OP == BROADCAST
        x[c] = subgroupBroadcast(x[c], 0) + key[c];
#elif OP == BALLOT
        const uvec4 votes = subgroupBallot(int(x[c]) < 0);
        x[c] += votes.x + votes.y + votes.z + votes.w + key[c];
#elif OP == ADD
        x[c] += subgroupAdd(x[c]) + key[c];
#else
        x[c] = SLOT(step, c, neighbour) + key[c];
#endif
    }
}

void main() {
    const uint lanes = report_lanes(), ring = OP == BARRIER ? gl_WorkGroupSize.x : lanes;
    local = local_index(lanes);
    // The next lane of the ring. The compiler is not told so, and must make a general exchange.
    neighbour = (local + 1 + push.zero) & (ring - 1);
#if OP != SHUFFLE
    neighbour += local & ~(ring - 1);
#endif
    [[unroll]] for (uint c = 0; c < CHAINS; c++)
        x[c] = key[c] = keys[c * gl_WorkGroupSize.x + local];

    for (uint pass = 0; pass < push.steps / UNROLL; pass++)
        [[unroll]] for (uint step = 0; step < UNROLL; step++)
            advance(step);
    for (uint step = 0; step < push.steps % UNROLL; step++)
        advance(step);

    const uint index = vb_group() * gl_WorkGroupSize.x + local;
    uint result = index;
    [[unroll]] for (uint c = 0; c < CHAINS; c++)
        result += x[c];
    if (index < push.n)
        results[index] = result;
}
