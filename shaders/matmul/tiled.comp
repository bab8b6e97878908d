#version 450
// variants: TYPE=F32,F16,F64,I8
//
// A workgroup computes a BM x BN tile of C, BK terms at a time. Tiles of A and B pass through shared memory,
// double-buffered so that a step needs one barrier, and the next ones are fetched into registers meanwhile.
// blocks.glsl says how the invocations share the tile of C.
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
layout(constant_id = 6) const bool WHOLE = true;      // m, n and k are whole tiles: no bounds are checked
layout(constant_id = 7) const bool ALIGNED_A = true;  // rows of A are whole words
layout(constant_id = 8) const bool ALIGNED_B = true;  // n is a multiple of W, for the rows of B and C
layout(constant_id = 9) const bool SPLIT = false;     // k is in several slices
layout(constant_id = 10) const bool PREFETCH = false; // operands are read a term ahead
layout(constant_id = 11) const bool PEEL = false;     // the last tile of k follows the loop
layout(constant_id = 12) const uint BAND = 1;

#include "blocks.glsl"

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

// The word of a tile's row that this invocation moves, and the first such row.
#define A_ROW (gl_LocalInvocationID.x / (BK / W))
#define A_WORD (gl_LocalInvocationID.x % (BK / W))
#define B_ROW (gl_LocalInvocationID.x / (BN / W))
#define B_WORD (gl_LocalInvocationID.x % (BN / W))

// Indices count words where rows are aligned, and otherwise elements.
const uint UNIT_A = ALIGNED_A ? W * PACK : 1, UNIT_B = ALIGNED_B ? W : 1;
uint at_a, at_b, pitch_a, pitch_b;

WORD next_a[LOADS_A], next_b[LOADS_B];

// Fetches this invocation's share of the tiles that start at `term`, and moves on to the next ones.
void fetch(uint term) {
    [[unroll]] for (uint i = 0; i < LOADS_A; i++)
        next_a[i] = load_a(at_a + i * STEP_A * pitch_a,
                           top + A_ROW + i * STEP_A < push.m ? int(push.k - (term + A_WORD * W) * PACK) : 0);
    [[unroll]] for (uint i = 0; i < LOADS_B; i++)
        next_b[i] = LOAD_B(at_b + i * STEP_B * PACK * pitch_b, term + B_ROW + i * STEP_B,
                           int(push.n - left - B_WORD * W));
    at_a += BK * PACK / UNIT_A;
    at_b += BK * PACK * pitch_b;
}

// Puts what was fetched into one side of shared memory, and waits until every invocation has.
void stage(uint side) {
    [[unroll]] for (uint i = 0; i < LOADS_A; i++)
        [[unroll]] for (uint e = 0; e < W; e++)
            tile_a[side][A_WORD * W + e][A_ROW / 4 + i * (STEP_A / 4)][A_ROW % 4] = word_quad(next_a[i], e / 4)[e % 4];
    [[unroll]] for (uint i = 0; i < LOADS_B; i++)
        [[unroll]] for (uint q = 0; q < W / 4; q++)
            tile_b[side][B_ROW + i * STEP_B][B_WORD * (W / 4) + q] = b_quad(next_b[i], q);
    barrier();
}

// One term's factors for all of an invocation's sums. With PREFETCH, terms take turns in the two sets.
QUAD a[2][RM], b[2][RN];

void read_operands(uint set, uint side, uint term) {
    [[unroll]] for (uint i = 0; i < RM; i++)
        a[set][i] = tile_a[side][term][y + i * LY];
    [[unroll]] for (uint j = 0; j < RN; j++)
        b[set][j] = tile_b[side][term][x + j * LX];
}

void multiply(uint set) {
    [[unroll]] for (uint i = 0; i < RM * 4; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            sum[i][j] += product(a[set][i / 4][i % 4], b[set][j]);
}

// Whether the next tiles are staged at the end of a step, and not at the start of the next. Then nothing that
// was fetched is carried round the loop.
const bool STAGES_AHEAD = PREFETCH || PEEL;

// Adds the terms of the tiles that start at `term`, and fetches the next tiles meanwhile if there are `more`.
void add_tile(uint term, uint side, bool more) {
    if (!STAGES_AHEAD)
        stage(side);
    if (more)
        fetch(term + BK);
    [[unroll]] for (uint d = 0; d < BK; d++) {
        // With PREFETCH, each term's operands are read before the term before it is multiplied. So the wait
        // at the barrier, and for the first operands after it, has the last term's products to hide behind.
        if (!PREFETCH) {
            read_operands(0, side, d);
        } else if (d + 1 < BK) {
            read_operands((d + 1) % 2, side, d + 1);
        } else if (more) {
            stage(side ^ 1);
            read_operands(0, side ^ 1, 0);
        }
        multiply(PREFETCH ? d % 2 : 0);
    }
    if (STAGES_AHEAD && !PREFETCH && more)
        stage(side ^ 1);
}

void main() {
    if (!has_tile())
        return;
    start_blocks();
    const uint terms = (push.k + (PACK - 1)) / PACK;
    const uvec2 slice = SPLIT ? slice_terms(terms, BK) : uvec2(0, terms);
    pitch_a = push.k / UNIT_A;
    pitch_b = push.n / UNIT_B;
    at_a = (top + A_ROW) * pitch_a + slice.x * PACK / UNIT_A + A_WORD * (W * PACK / UNIT_A);
    at_b = (slice.x + B_ROW) * PACK * pitch_b + left / UNIT_B + B_WORD * (W / UNIT_B);
    if (!SPLIT || slice.x < slice.y) {
        fetch(slice.x);
        if (STAGES_AHEAD)
            stage(0);
        if (PREFETCH)
            read_operands(0, 0, 0);
        // Compilers know the range of a masked count, which keeps additions out of the addresses.
        uint k = slice.x, tile = 0;
        for (; k + (PEEL ? BK : 0) < slice.y; k += BK, tile++)
            add_tile(k, tile & 1, PEEL || k + BK < slice.y);
        if (PEEL)
            add_tile(k, tile & 1, false);
    }
    store_sums();
}
