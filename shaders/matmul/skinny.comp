#version 450
// variants: TYPE=F32,F16,F64,I8
//
// For a C of few rows or columns. The large operand is used about once, so it is read straight from memory,
// four elements at a load. An invocation sums a block of up to 4 x 4, four terms at a step. LX invocations
// lie across C; LK share a block and take turns along k; the rest lie down C. So neighbours read neighbouring
// memory: along A's rows where n is small, and along B's where m is. Nothing depends on the subgroup size.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "matmul.h"

#include "../common.glsl"
#include "tiled_types.glsl"
#include "workgroups.glsl"

layout(constant_id = 1) const uint LX = 1;
layout(constant_id = 2) const uint LK = 32;
layout(constant_id = 3) const uint ROWS = 4;         // of a block: fewer than 4 only if m is
layout(constant_id = 4) const uint COLUMNS = 1;      // the same for n
layout(constant_id = 5) const bool ALIGNED_A = true; // k is a multiple of 4
layout(constant_id = 6) const bool ALIGNED_B = true; // n is a multiple of 4

const uint THREADS = gl_WorkGroupSize.x, LY = THREADS / LX / LK;

#include "quads.glsl"

layout(binding = 2) writeonly buffer C { REAL c[]; };

shared REAL partial[ROWS * COLUMNS][THREADS];

// Four terms of B, a row each.
void load_rows_b(uint term, uint column, out QUAD b[4]) {
    if (COLUMNS < 4 && ALIGNED_A) {
        // Four whole rows of a narrow B are COLUMNS words.
        QUAD quads[COLUMNS];
        [[unroll]] for (uint j = 0; j < COLUMNS; j++)
            quads[j] = unpack(b_words[term / 4 * COLUMNS + j]);
        [[unroll]] for (uint e = 0; e < 4; e++) {
            b[e] = QUAD(0);
            [[unroll]] for (uint j = 0; j < COLUMNS; j++)
                b[e][j] = quads[(e * COLUMNS + j) / 4][(e * COLUMNS + j) % 4];
        }
        return;
    }
    [[unroll]] for (uint e = 0; e < 4; e++)
        b[e] = load_b(term + e, column, COLUMNS);
}

#define EACH_SUM [[unroll]] for (uint i = 0; i < ROWS; i++) [[unroll]] for (uint j = 0; j < COLUMNS; j++)

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x, lane = t / LX % LK;
    const uint top = (group / push.tiles_n * LY + t / LX / LK) * ROWS;
    const uint left = (group % push.tiles_n * LX + t % LX) * 4;
    const bool inside = top < push.m && left < push.n;
    const uvec2 slice = slice_terms(push.k, LK * 4);
    const uint end = inside ? slice.y : 0;

    QUAD sum[ROWS];
    [[unroll]] for (uint i = 0; i < ROWS; i++)
        sum[i] = QUAD(0);
    for (uint term = slice.x + lane * 4; term < end; term += LK * 4) {
        QUAD a[ROWS], b[4];
        [[unroll]] for (uint i = 0; i < ROWS; i++)
            a[i] = load_a(min(top + i, push.m - 1), term);
        load_rows_b(term, left, b);
        [[unroll]] for (uint e = 0; e < 4; e++)
            [[unroll]] for (uint i = 0; i < ROWS; i++)
                sum[i] += a[i][e] * b[e];
    }

    // At each level the upper half of the lanes hands its sums to the lower. No slot is written twice.
    [[unroll]] for (uint span = LK / 2; span > 0; span /= 2) {
        if (lane >= span && lane < 2 * span)
            EACH_SUM partial[i * COLUMNS + j][t] = sum[i][j];
        barrier();
        if (lane < span)
            EACH_SUM sum[i][j] += partial[i * COLUMNS + j][t + span * LX];
    }
    if (inside && lane == 0)
        EACH_SUM if (top + i < push.m && left + j < push.n)
            c[(gl_WorkGroupID.z * push.m + top + i) * push.n + left + j] = sum[i][j];
}
