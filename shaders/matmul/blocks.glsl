// How the invocations of a workgroup share its BM x BN tile of C. They work in clusters of 32, LY x LX; each
// owns RM x RN blocks of 4 x 4; clusters lie WY x WX. Nothing depends on the subgroup size.
// Include this after defining WX, LX, RM, RN, BAND, WHOLE, SPLIT and ALIGNED_B.
#include "workgroups.glsl"

const uint THREADS = gl_WorkGroupSize.x, WY = THREADS / 32 / WX, LY = 32 / LX;
const uint BM = WY * LY * RM * 4, BN = WX * LX * RN * 4;

layout(binding = 2) writeonly buffer CQuads { QUAD c_quads[]; };
layout(binding = 2) writeonly buffer CElements { REAL c_elements[]; };

uint top, left; // of the workgroup's tile in C
uint y, x;      // of the invocation's first block in that tile, in blocks
QUAD sum[RM * 4][RN];

uint tiles_down() {
    return (push.m + BM - 1) / BM;
}

// A large dispatch may have a few workgroups too many.
bool has_tile() {
    return vb_group() < tiles_down() * push.tiles_n;
}

// Finds the invocation's blocks, and clears their sums.
void start_blocks() {
    const uint t = gl_LocalInvocationID.x;
    const uvec2 tile = banded_tile(vb_group(), tiles_down(), push.tiles_n, BAND);
    top = tile[0] * BM;
    left = tile[1] * BN;
    y = t / 32 / WX * LY * RM + t % 32 / LX;
    x = t / 32 % WX * LX * RN + t % LX;
    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            sum[i][j] = QUAD(0);
}

// Where sum[i][j] lies in C.
uint row_of(uint i) {
    return top + (y + i / 4 * LY) * 4 + i % 4;
}

uint column_of(uint j) {
    return left + (x + j * LX) * 4;
}

void store_c(uint row, uint column, QUAD quad) {
    if (!WHOLE && (row >= push.m || column >= push.n))
        return;
    if (SPLIT)
        row += gl_WorkGroupID.z * push.m;
    if (ALIGNED_B) {
        c_quads[row * (push.n / 4) + column / 4] = quad;
        return;
    }
    [[unroll]] for (uint e = 0; e < 4; e++)
        if (column + e < push.n)
            c_elements[row * push.n + column + e] = quad[e];
}

void store_sums() {
    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            store_c(row_of(i), column_of(j), sum[i][j]);
}
