#version 450
// variants: TYPE=F32,F16,F64,I8
//
// The register tiles of tiled.comp with no shared memory and no barrier. Each invocation loads its own operands,
// four terms at a step, and the caches serve those that its neighbours have loaded too.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "matmul.h"

#include "../common.glsl"
#include "tiled_types.glsl"

layout(constant_id = 1) const uint WX = 1;
layout(constant_id = 2) const uint LX = 8;
layout(constant_id = 3) const uint RM = 2;
layout(constant_id = 4) const uint RN = 1;
layout(constant_id = 5) const bool ALIGNED_A = true; // k is a multiple of 4
layout(constant_id = 6) const bool ALIGNED_B = true; // n is a multiple of 4
layout(constant_id = 7) const bool WHOLE = true;     // m and n are whole tiles
layout(constant_id = 8) const uint BAND = 8;

const bool SPLIT = true; // a single slice costs nothing more here

#include "blocks.glsl"
#include "quads.glsl"

void main() {
    if (!has_tile())
        return;
    start_blocks();
    const uvec2 slice = slice_terms(push.k, 4);
    for (uint term = slice.x; term < slice.y; term += 4) {
        // Beyond the edges of C, the sums are those of its last row or first columns, and are not stored.
        QUAD b[4][RN];
        [[unroll]] for (uint e = 0; e < 4; e++)
            [[unroll]] for (uint j = 0; j < RN; j++)
                b[e][j] = load_b(term + e, WHOLE || column_of(j) < push.n ? column_of(j) : 0, 4);
        [[unroll]] for (uint i = 0; i < RM * 4; i++) {
            const QUAD a = load_a(WHOLE ? row_of(i) : min(row_of(i), push.m - 1), term);
            [[unroll]] for (uint e = 0; e < 4; e++)
                [[unroll]] for (uint j = 0; j < RN; j++)
                    sum[i][j] += a[e] * b[e][j];
        }
    }
    store_sums();
}
