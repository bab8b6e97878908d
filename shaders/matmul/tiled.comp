#version 450
// variants: TYPE=F32,F16,F64,I8
//
// A workgroup computes a BM x BN tile of C, BK terms at a time. Tiles of A and B pass through shared memory,
// double-buffered so that a step needs one barrier, and the next ones are fetched into registers meanwhile.
// Invocations work in clusters of 32, LY x LX; each owns RM x RN blocks of 4 x 4; clusters lie WY x WX.
// Nothing depends on the subgroup size.
//
// For i8 a term is four bytes along k, packed in an int, and a product is their dot product.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "matmul.h"

#include "../common.glsl"
#include "tiled_types.glsl"

// A WORD is what an invocation fetches at once: W terms or columns, 16 bytes or more. A term is PACK elements.
#if TYPE == F16
#define WORD uvec4
#define W 8
#else
#define WORD QUAD
#define W 4
#endif
#if TYPE == I8
#extension GL_EXT_integer_dot_product : require
#define PACK 4
#else
#define PACK 1
#endif

layout(constant_id = 1) const uint WX = 2;
layout(constant_id = 2) const uint LX = 8;
layout(constant_id = 3) const uint RM = 2;
layout(constant_id = 4) const uint RN = 2;
layout(constant_id = 5) const uint BK = 8;
layout(constant_id = 6) const bool WHOLE = true;     // m, n and k are whole tiles: no bounds are checked
layout(constant_id = 7) const bool ALIGNED_A = true; // rows of A are whole words
layout(constant_id = 8) const bool ALIGNED_B = true; // n is a multiple of W, for the rows of B and C
layout(constant_id = 9) const bool SPLIT = false;    // k is in several slices

const uint THREADS = gl_WorkGroupSize.x, WY = THREADS / 32 / WX, LY = 32 / LX;
const uint BM = WY * LY * RM * 4, BN = WX * LX * RN * 4;
const uint STEP_A = THREADS / (BK / W), STEP_B = THREADS / (BN / W); // rows that the workgroup loads at once
const uint LOADS_A = BM / STEP_A, LOADS_B = BK / STEP_B;

layout(binding = 0) readonly buffer AWords { WORD a_words[]; };
layout(binding = 0) readonly buffer AElements { ELEMENT a_elements[]; };
#if TYPE == I8
layout(binding = 1) readonly buffer BWords { int b_words[]; };
#else
layout(binding = 1) readonly buffer BWords { WORD b_words[]; };
#endif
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

#if TYPE == I8
// Defines a function that packs the four bytes at `at`, with 0 for all but the first `valid`.
#define DEFINE_BYTES(name, elements)                                                                         \
    int name(uint at, int valid) {                                                                           \
        int bytes = 0;                                                                                       \
        [[unroll]] for (int e = 0; e < 4; e++)                                                               \
            bytes |= e < valid ? (int(elements[at + e]) & 0xff) << 8 * e : 0;                                \
        return bytes;                                                                                        \
    }
DEFINE_BYTES(bytes_a, a_elements)
DEFINE_BYTES(bytes_b, b_elements)

WORD load_a(uint at, int valid) {
    if (ALIGNED_A)
        return WHOLE || valid > 0 ? a_words[at] : WORD(0);
    return WORD(bytes_a(at, valid), bytes_a(at + 4, valid - 4), bytes_a(at + 8, valid - 8),
                bytes_a(at + 12, valid - 12));
}

// Four columns from each of four rows, of which `rows` are inside the matrix.
WORD load_b(uint at, int valid, uint pitch, int rows) {
    WORD word;
    [[unroll]] for (int e = 0; e < 4; e++)
        if (ALIGNED_B)
            word[e] = WHOLE || (valid > 0 && e < rows) ? b_words[at + e * pitch] : 0;
        else
            word[e] = bytes_b(at + e * pitch, e < rows ? valid : 0);
    return word;
}

// Transposes those 4 x 4 bytes, so that each int is a term of one column.
QUAD b_quad(WORD word, uint i) {
    const uvec4 rows = uvec4(word);
    const uvec2 even = (rows.xz & 0x00ff00ffu) | (rows.yw << 8 & 0xff00ff00u);
    const uvec2 odd = (rows.xz >> 8 & 0x00ff00ffu) | (rows.yw & 0xff00ff00u);
    const uvec2 upper = uvec2(even.x, odd.x), lower = uvec2(even.y, odd.y);
    return QUAD((upper & 0xffffu) | lower << 16, upper >> 16 | (lower & 0xffff0000u));
}

QUAD product(int a, QUAD b) {
    return QUAD(dotPacked4x8EXT(a, b.x), dotPacked4x8EXT(a, b.y), dotPacked4x8EXT(a, b.z), dotPacked4x8EXT(a, b.w));
}
#define LOAD_B(at, row, valid) load_b(at, valid, pitch_b, int(push.k - (row) * PACK))
#else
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
#define LOAD_B(at, row, valid) load_b(at, (row) < push.k ? (valid) : 0)
#define b_quad word_quad
#define product(a, b) ((a) * (b))
#endif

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

// Fetches this invocation's share of the tiles that start at `term`.
#define FETCH(term)                                                                                             \
    [[unroll]] for (uint i = 0; i < LOADS_A; i++)                                                            \
        next_a[i] = load_a(at_a + i * STEP_A * pitch_a,                                                      \
                           top + a_row + i * STEP_A < push.m ? int(push.k - ((term) + a_word * W) * PACK) : 0); \
    [[unroll]] for (uint i = 0; i < LOADS_B; i++)                                                            \
        next_b[i] = LOAD_B(at_b + i * STEP_B * PACK * pitch_b, (term) + b_row + i * STEP_B,                  \
                           int(push.n - left - b_word * W));

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x;
    const uint top = group / push.tiles_n * BM, left = group % push.tiles_n * BN;
    if (top >= push.m)
        return;
    const uint y = t / 32 / WX * LY * RM + t % 32 / LX, x = t / 32 % WX * LX * RN + t % LX;
    const uint a_row = t / (BK / W), a_word = t % (BK / W), b_row = t / (BN / W), b_word = t % (BN / W);
    const uint unit_a = ALIGNED_A ? W * PACK : 1, pitch_a = push.k / unit_a;
    const uint unit_b = ALIGNED_B ? W : 1, pitch_b = push.n / unit_b;
    const uint terms = (push.k + (PACK - 1)) / PACK;
    const uvec2 slice = SPLIT ? slice_terms(terms, BK) : uvec2(0, terms);
    uint at_a = (top + a_row) * pitch_a + slice.x * PACK / unit_a + a_word * (W * PACK / unit_a);
    uint at_b = (slice.x + b_row) * PACK * pitch_b + left / unit_b + b_word * (W / unit_b);

    QUAD sum[RM * 4][RN];
    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            sum[i][j] = QUAD(0);
    WORD next_a[LOADS_A], next_b[LOADS_B];
    if (!SPLIT || slice.x < slice.y) {
        FETCH(slice.x)
    }

    for (uint k = slice.x, side = 0; k < slice.y; k += BK, side ^= 1) {
        [[unroll]] for (uint i = 0; i < LOADS_A; i++)
            [[unroll]] for (uint e = 0; e < W; e++)
                tile_a[side][a_word * W + e][(a_row + i * STEP_A) / 4][a_row % 4] = word_quad(next_a[i], e / 4)[e % 4];
        [[unroll]] for (uint i = 0; i < LOADS_B; i++)
            [[unroll]] for (uint q = 0; q < W / 4; q++)
                tile_b[side][b_row + i * STEP_B][b_word * (W / 4) + q] = b_quad(next_b[i], q);
        barrier();
        if (k + BK < slice.y) {
            at_a += BK * PACK / unit_a;
            at_b += BK * PACK * pitch_b;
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
                    sum[i][j] += product(a[i / 4][i % 4], b[j]);
        }
    }

    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            store_c(top + (y + i / 4 * LY) * 4 + i % 4, left + (x + j * LX) * 4, sum[i][j]);
}
