#version 450
// variants: TYPE=F32,F16,F64
//
// A workgroup computes a BM x BN tile of C, BK terms at a time. Tiles of A and B pass through shared memory,
// double-buffered so that a step needs one barrier, and the next ones are fetched into registers meanwhile.
// Invocations work in clusters of 32, LY x LX; each owns RM x RN blocks of 4 x 4; clusters lie WY x WX.
// Nothing depends on the subgroup size.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "matmul.h"

#include "../common.glsl"

// ELEMENT is in memory and REAL is summed. A WORD is what one load fetches: W elements, 16 bytes or more.
#if TYPE == F16
#extension GL_EXT_shader_16bit_storage : require
#define ELEMENT float16_t
#define WORD uvec4
#define W 8
#else
#define ELEMENT REAL
#define WORD QUAD
#define W 4
#endif
#if TYPE == F64
#define REAL double
#define QUAD dvec4
#else
#define REAL float
#define QUAD vec4
#endif

layout(constant_id = 1) const uint WX = 2;
layout(constant_id = 2) const uint LX = 8;
layout(constant_id = 3) const uint RM = 2;
layout(constant_id = 4) const uint RN = 2;
layout(constant_id = 5) const uint BK = 8;
layout(constant_id = 6) const bool WHOLE = true;     // m, n and k are whole tiles: no bounds are checked
layout(constant_id = 7) const bool ALIGNED_A = true; // k is a multiple of W, so rows of A are whole words
layout(constant_id = 8) const bool ALIGNED_B = true; // the same for n, and the rows of B and C

const uint THREADS = gl_WorkGroupSize.x, WY = THREADS / 32 / WX, LY = 32 / LX;
const uint BM = WY * LY * RM * 4, BN = WX * LX * RN * 4;
const uint STEP_A = THREADS / (BK / W), STEP_B = THREADS / (BN / W); // rows that the workgroup loads at once
const uint LOADS_A = BM / STEP_A, LOADS_B = BK / STEP_B;

layout(binding = 0) readonly buffer AWords { WORD a_words[]; };
layout(binding = 0) readonly buffer AElements { ELEMENT a_elements[]; };
layout(binding = 1) readonly buffer BWords { WORD b_words[]; };
layout(binding = 1) readonly buffer BElements { ELEMENT b_elements[]; };
layout(binding = 2) writeonly buffer CQuads { QUAD c_quads[]; };
layout(binding = 2) writeonly buffer CElements { REAL c_elements[]; };

// A is stored transposed. Its extra column spreads those stores over the banks.
shared QUAD tile_a[2][BK][BM / 4 + 1], tile_b[2][BK][BN / 4];

#if TYPE == F16
QUAD word_quad(WORD word, uint i) {
    return QUAD(unpackHalf2x16(word[2 * i]), unpackHalf2x16(word[2 * i + 1]));
}
WORD word_pack(QUAD quads[2]) {
    return WORD(packHalf2x16(quads[0].xy), packHalf2x16(quads[0].zw), packHalf2x16(quads[1].xy),
                packHalf2x16(quads[1].zw));
}
#else
QUAD word_quad(WORD word, uint i) {
    return word;
}
WORD word_pack(QUAD quads[1]) {
    return quads[0];
}
#endif

// Defines a function that loads the word at `at`, of which `valid` elements are inside the matrix; the rest
// are 0. `at` counts words where rows are aligned, and otherwise elements.
#define DEFINE_LOAD(name, words, elements, aligned)                                                          \
    WORD name(uint at, int valid) {                                                                          \
        if (aligned)                                                                                         \
            return WHOLE || valid > 0 ? words[at] : WORD(0);                                                 \
        QUAD quads[W / 4];                                                                                   \
        [[unroll]] for (int e = 0; e < W; e++)                                                               \
            quads[e / 4][e % 4] = e < valid ? REAL(elements[at + e]) : REAL(0);                              \
        return word_pack(quads);                                                                             \
    }
DEFINE_LOAD(load_a, a_words, a_elements, ALIGNED_A)
DEFINE_LOAD(load_b, b_words, b_elements, ALIGNED_B)

void store_c(uint row, uint column, QUAD quad) {
    if (!WHOLE && (row >= push.m || column >= push.n))
        return;
    if (ALIGNED_B) {
        c_quads[row * (push.n / 4) + column / 4] = quad;
        return;
    }
    [[unroll]] for (uint e = 0; e < 4; e++)
        if (column + e < push.n)
            c_elements[row * push.n + column + e] = quad[e];
}

// Fetches this invocation's share of the tiles that start at `term`.
#define FETCH(term)                                                                                             \
    [[unroll]] for (uint i = 0; i < LOADS_A; i++)                                                            \
        next_a[i] = load_a(at_a + i * STEP_A * pitch_a,                                                      \
                           top + a_row + i * STEP_A < push.m ? int(push.k - (term) - a_word * W) : 0);          \
    [[unroll]] for (uint i = 0; i < LOADS_B; i++)                                                            \
        next_b[i] = load_b(at_b + i * STEP_B * pitch_b,                                                      \
                           (term) + b_row + i * STEP_B < push.k ? int(push.n - left - b_word * W) : 0);

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x;
    const uint top = group / push.tiles_n * BM, left = group % push.tiles_n * BN;
    if (top >= push.m)
        return;
    const uint y = t / 32 / WX * LY * RM + t % 32 / LX, x = t / 32 % WX * LX * RN + t % LX;
    const uint a_row = t / (BK / W), a_word = t % (BK / W), b_row = t / (BN / W), b_word = t % (BN / W);
    const uint unit_a = ALIGNED_A ? W : 1, pitch_a = push.k / unit_a;
    const uint unit_b = ALIGNED_B ? W : 1, pitch_b = push.n / unit_b;
    uint at_a = (top + a_row) * pitch_a + a_word * (W / unit_a);
    uint at_b = b_row * pitch_b + left / unit_b + b_word * (W / unit_b);

    QUAD sum[RM * 4][RN];
    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            sum[i][j] = QUAD(0);
    WORD next_a[LOADS_A], next_b[LOADS_B];
    FETCH(0)

    for (uint k = 0, side = 0; k < push.k; k += BK, side ^= 1) {
        [[unroll]] for (uint i = 0; i < LOADS_A; i++)
            [[unroll]] for (uint e = 0; e < W; e++)
                tile_a[side][a_word * W + e][(a_row + i * STEP_A) / 4][a_row % 4] = word_quad(next_a[i], e / 4)[e % 4];
        [[unroll]] for (uint i = 0; i < LOADS_B; i++)
            [[unroll]] for (uint q = 0; q < W / 4; q++)
                tile_b[side][b_row + i * STEP_B][b_word * (W / 4) + q] = word_quad(next_b[i], q);
        barrier();
        if (k + BK < push.k) {
            at_a += BK / unit_a;
            at_b += BK * pitch_b;
            FETCH(k + BK)
        }
        [[unroll]] for (uint d = 0; d < BK; d++) {
            QUAD a[RM], b[RN];
            [[unroll]] for (uint i = 0; i < RM; i++)
                a[i] = tile_a[side][d][y + i * LY];
            [[unroll]] for (uint j = 0; j < RN; j++)
                b[j] = tile_b[side][d][x + j * LX];
            [[unroll]] for (uint i = 0; i < RM * 4; i++)
                [[unroll]] for (uint j = 0; j < RN; j++)
                    sum[i][j] += a[i / 4][i % 4] * b[j];
        }
    }

    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            store_c(top + (y + i / 4 * LY) * 4 + i % 4, left + (x + j * LX) * 4, sum[i][j]);
}
