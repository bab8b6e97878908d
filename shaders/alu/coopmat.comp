#version 450
// variants: TYPE=F16,BF16,I8,E4M3,E5M2
// variants: TYPE=F16 HALF_SUMS=1
//
// A subgroup loads 2 matrices A and BLOCKS matrices B once, and adds all their products to as many sums,
// again and again. The two As change places after each product, so that where a driver emulates the
// instruction no product can be moved out of the loop. An even UNROLL makes that exchange free.
#extension GL_GOOGLE_include_directive : require
#include "chains.h"

#include "../common.glsl"
#include "../coop.glsl"

layout(constant_id = 4) const uint SUBGROUPS = 4;
layout(constant_id = 5) const uint BLOCKS = 4;
layout(constant_id = 6) const uint UNROLL = 4;

// Lines of K elements: the rows of the As, then the columns of the Bs. With HALF_SUMS, the matrices that
// the sums start from follow.
layout(binding = 0) readonly restrict buffer Input { uvec2 lines[]; };
layout(binding = 1) writeonly restrict buffer Output { SUM sums[]; };

const uint PITCH = K * SIZE / 8;
shared SUM_WORD edge[SUBGROUPS * M * N / W_SUM];

#define MULTIPLY                                                                                             \
    {                                                                                                        \
        [[unroll]] for (uint i = 0; i < 2 * BLOCKS; i++)                                                     \
            sum[i] = coopMatMulAdd(a[i % 2], b[i / 2], sum[i]);                                              \
        MATRIX_A(gl_ScopeSubgroup) other = a[0];                                                             \
        a[0] = a[1];                                                                                         \
        a[1] = other;                                                                                        \
    }

void main() {
    // A workgroup's subgroups all take one path, because lavapipe makes them meet at any barrier.
    const uint share = 2 * BLOCKS * M * N, start = vb_group() * SUBGROUPS * share;
    if (start >= push.n)
        return;
    MATRIX_A(gl_ScopeSubgroup) a[2];
    MATRIX_B(gl_ScopeSubgroup) b[BLOCKS];
    MATRIX_C(gl_ScopeSubgroup) sum[2 * BLOCKS];
    [[unroll]] for (uint i = 0; i < 2; i++)
        coopMatLoad(a[i], lines, i * M * PITCH, PITCH, BY_ROWS);
    [[unroll]] for (uint i = 0; i < BLOCKS; i++)
        coopMatLoad(b[i], lines, (2 * M + i * N) * PITCH, PITCH, BY_COLUMNS);
    [[unroll]] for (uint i = 0; i < 2 * BLOCKS; i++)
#ifdef HALF_SUMS
        coopMatLoad(sum[i], lines, (2 * M + BLOCKS * N) * PITCH + i * M * N / 4, N / 4, BY_ROWS);
#else
        sum[i] = MATRIX_C(gl_ScopeSubgroup)(SUM(0));
#endif

    uint left = push.steps;
    for (; left >= UNROLL; left -= UNROLL)
        [[unroll]] for (uint u = 0; u < UNROLL; u++)
            MULTIPLY
    for (; UNROLL > 1 && left > 0; left--)
        MULTIPLY

    [[unroll]] for (uint i = 0; i < 2 * BLOCKS; i++) {
        const uint to = start + gl_SubgroupID * share + i * M * N, at = gl_SubgroupID * M * N;
        if (start + SUBGROUPS * share <= push.n) {
            coopMatStore(sum[i], sums, to, N, BY_ROWS);
        } else {
            LAY_OUT(sum[i], edge, at);
            for (uint e = gl_SubgroupInvocationID; e < M * N && to + e < push.n; e += gl_WorkGroupSize.x / SUBGROUPS)
                sums[to + e] = LAID_OUT(edge, at + e);
        }
    }
}
