#version 450
// variants: TYPE=F16,BF16,I8,E4M3,E5M2 BYTES_A=16 BYTES_B=16
// variants: TYPE=I8,E4M3,E5M2 BYTES_A=8,16 BYTES_B=8
// variants: TYPE=I8,E4M3,E5M2 BYTES_A=8 BYTES_B=16
// variants: TYPE=F16 HALF_SUMS=1 BYTES_A=16 BYTES_B=16
//
// A workgroup computes a BM x BN tile of C, BK terms at a time. Its subgroups lie WY x WX, and each owns
// RM x RN matrices. Tiles of A and B pass through shared memory as they lie in their buffers, with zeros
// beyond the last term, and the next ones are fetched into registers meanwhile.
#extension GL_GOOGLE_include_directive : require
#include "matmul.h"

#include "../common.glsl"
#include "../coop.glsl"
#include "workgroups.glsl"

// A WORD is what one load fetches, W elements. It is as long as a line of the matrix, up to 16 bytes. That is
// the alignment which a matrix needs in shared memory, so A and B may have different words.
#if BYTES_A == 16
#define WORD_A uvec4
#else
#define WORD_A uvec2
#endif
#if BYTES_B == 16
#define WORD_B uvec4
#else
#define WORD_B uvec2
#endif
#define W_A (BYTES_A / SIZE)
#define W_B (BYTES_B / SIZE)

// A part is 32 bits of a word, PACK elements.
#define PACK (4 / SIZE)

layout(constant_id = 4) const uint WY = 2;
layout(constant_id = 5) const uint WX = 2;
layout(constant_id = 6) const uint RM = 4;
layout(constant_id = 7) const uint RN = 4;
layout(constant_id = 8) const uint BK = 32;
layout(constant_id = 9) const uint SIDES = 2; // 2 double-buffers shared memory, and saves a barrier
layout(constant_id = 10) const bool COLUMNS = false; // B is stored column by column
layout(constant_id = 11) const uint FITS = 7;
layout(constant_id = 12) const bool SPLIT = false; // k is in several slices

const bool WHOLE = (FITS & 1) != 0;     // m, n and k are whole tiles: no bounds are checked
const bool ALIGNED_K = (FITS & 2) != 0; // k is whole words of A
const bool ALIGNED_N = (FITS & 4) != 0; // n is whole words of B
const bool ALIGNED_B = COLUMNS ? ALIGNED_K : ALIGNED_N;

// A tile is LINES of WORDS. One more word in each line spreads the lines over the banks.
const uint THREADS = gl_WorkGroupSize.x, BM = WY * RM * M, BN = WX * RN * N;
const uint LINES_A = BM, WORDS_A = BK / W_A, PITCH_A = WORDS_A + 1;
const uint LINES_B = COLUMNS ? BN : BK, WORDS_B = (COLUMNS ? BK : BN) / W_B, PITCH_B = WORDS_B + 1;
const uint STEP_A = THREADS / WORDS_A, STEP_B = THREADS / WORDS_B; // lines that the workgroup loads at once
const uint LOADS_A = (LINES_A + STEP_A - 1) / STEP_A, LOADS_B = (LINES_B + STEP_B - 1) / STEP_B;

layout(binding = 0) readonly buffer AWords { WORD_A a_words[]; };
layout(binding = 0) readonly buffer AParts { uint a_parts[]; };
layout(binding = 0) readonly buffer AElements { BITS a_elements[]; };
layout(binding = 1) readonly buffer BWords { WORD_B b_words[]; };
layout(binding = 1) readonly buffer BParts { uint b_parts[]; };
layout(binding = 1) readonly buffer BElements { BITS b_elements[]; };
layout(binding = 2) writeonly restrict buffer C { SUM c[]; };

shared WORD_A tile_a[SIDES * LINES_A * PITCH_A];
shared WORD_B tile_b[SIDES * LINES_B * PITCH_B];
shared SUM_WORD edge[WHOLE ? 1 : WY * WX * M * N / W_SUM];

// Defines a function that loads the word that starts at element `at` of a line, in a matrix of so many lines.
#define DEFINE_LOAD(name, WORD, W, words, elements, aligned)                                                 \
    WORD name(uint line, uint at, uint lines, uint width) {                                                  \
        WORD word = WORD(0);                                                                                 \
        if (!WHOLE && (line >= lines || at >= width))                                                        \
            return word;                                                                                     \
        if (aligned)                                                                                         \
            return words[line * (width / W) + at / W];                                                       \
        [[unroll]] for (uint e = 0; e < W; e++) {                                                            \
            const uint bits = uint(elements[line * width + min(at + e, width - 1)]);                         \
            word[e * SIZE / 4] |= (at + e < width ? bits : 0) << e * SIZE % 4 * 8;                           \
        }                                                                                                    \
        return word;                                                                                         \
    }
DEFINE_LOAD(load_a, WORD_A, W_A, a_words, a_elements, ALIGNED_K)
DEFINE_LOAD(load_b, WORD_B, W_B, b_words, b_elements, ALIGNED_B)

// A row that is not whole words may start anywhere. So a wide load starts at the part that holds element
// `at`, and takes one part more. What lies beyond m or n may be anything, as its sums are never stored.
#define LOAD_WIDE(word, more, parts, at)                                                                     \
    {                                                                                                        \
        const uint first = (at) / PACK;                                                                      \
        [[unroll]] for (uint p = 0; p < word.length(); p++)                                                  \
            word[p] = parts[first + p];                                                                      \
        more = parts[first + word.length()];                                                                 \
    }

// Puts a wide load in place. Tiles start at multiples of PACK, so the line within the tile gives the shift.
#define DEFINE_SHIFTED(WORD, rest)                                                                           \
    WORD shifted(WORD word, uint more, uint line, uint width) {                                              \
        const uint shift = line * width % PACK * SIZE * 8;                                                   \
        /* In two steps, as a shift by 32 is undefined. */                                                   \
        return word >> shift | WORD(word.rest, more) << 1 << (31 - shift);                                   \
    }
DEFINE_SHIFTED(uvec2, y)
DEFINE_SHIFTED(uvec4, yzw)

// Whether wide loads of the tiles that start at `term` stay short of the last term, and within the buffers.
// The few tiles where they do not are loaded element by element, and not ahead of time.
bool is_inner(uint term) {
    return term + BK + PACK <= push.k && (COLUMNS || (push.k - term - BK) * push.n >= BN + PACK);
}

// Runs a statement for each `line` of a tile in which this invocation moves a word.
#define EACH_LINE(LOADS, LINES, STEP, WORDS)                                                                 \
    [[unroll]] for (uint i = 0, line = t / WORDS; i < LOADS; i++, line += STEP)                              \
        if (LINES % STEP == 0 || line < LINES)

#define EACH_A EACH_LINE(LOADS_A, LINES_A, STEP_A, WORDS_A)
#define EACH_B EACH_LINE(LOADS_B, LINES_B, STEP_B, WORDS_B)
#define PLACE_A tile_a[side_a + line * PITCH_A + word_a]
#define PLACE_B tile_b[side_b + line * PITCH_B + word_b]
#define LOAD_A(term) load_a(top + line, (term) + word_a * W_A, push.m, push.k)
#define LOAD_B(term)                                                                                         \
    (COLUMNS ? load_b(left + line, (term) + word_b * W_B, push.n, push.k)                                    \
             : load_b((term) + line, left + word_b * W_B, push.k, push.n))

// Fetches this invocation's share of the tiles that start at `term`. Nothing here uses what it loads, so the
// loads overlap the products.
#define FETCH(term)                                                                                          \
    if (ALIGNED_K)                                                                                           \
        EACH_A next_a[i] = LOAD_A(term);                                                                     \
    if (ALIGNED_B)                                                                                           \
        EACH_B next_b[i] = LOAD_B(term);                                                                     \
    if (is_inner(term)) {                                                                                    \
        if (!ALIGNED_K)                                                                                      \
            EACH_A LOAD_WIDE(next_a[i], more_a[i], a_parts,                                                  \
                             min(top + line, push.m - 1) * push.k + (term) + word_a * W_A)                   \
        if (!ALIGNED_B)                                                                                      \
            EACH_B LOAD_WIDE(next_b[i], more_b[i], b_parts,                                                  \
                             COLUMNS ? min(left + line, push.n - 1) * push.k + (term) + word_b * W_B         \
                                     : ((term) + line) * push.n + left + word_b * W_B)                       \
    }

// `direct` is the same throughout a workgroup, because lavapipe makes all its subgroups meet at any barrier.
void store_c(MATRIX_C(gl_ScopeSubgroup) sum, uint row, uint column, bool direct) {
    const uint first = ((SPLIT ? gl_WorkGroupID.z * push.m : 0) + row) * push.n + column;
    if (direct) {
        coopMatStore(sum, c, first, push.n, BY_ROWS);
    } else {
        const uint at = gl_SubgroupID * M * N;
        LAY_OUT(sum, edge, at);
        for (uint e = gl_SubgroupInvocationID; e < M * N; e += THREADS / (WY * WX))
            if (row + e / N < push.m && column + e % N < push.n)
                c[first + e / N * push.n + e % N] = LAID_OUT(edge, at + e);
    }
}

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x, tiles_m = (push.m + BM - 1) / BM;
    if (group >= tiles_m * push.tiles_n)
        return;
    const uvec2 tile = banded_tile(group, tiles_m, push.tiles_n, 8);
    const uint top = tile[0] * BM, left = tile[1] * BN;
    const uint y = gl_SubgroupID / WX * RM * M, x = gl_SubgroupID % WX * RN * N;
    const uint word_a = t % WORDS_A, word_b = t % WORDS_B;

    MATRIX_C(gl_ScopeSubgroup) sum[RM][RN];
    [[unroll]] for (uint i = 0; i < RM; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            sum[i][j] = MATRIX_C(gl_ScopeSubgroup)(SUM(0));
    WORD_A next_a[LOADS_A];
    WORD_B next_b[LOADS_B];
    uint more_a[LOADS_A], more_b[LOADS_B];
    const uvec2 slice = SPLIT ? slice_terms(push.k, BK) : uvec2(0, push.k);
    if (!SPLIT || slice.x < slice.y) {
        FETCH(slice.x)
    }

    for (uint k = slice.x, side = 0; k < slice.y; k += BK, side ^= SIDES - 1) {
        const uint side_a = side * LINES_A * PITCH_A, side_b = side * LINES_B * PITCH_B;
        if (SIDES == 1)
            barrier();
        // The registers are stored even when nothing was fetched. A branch here makes the next loads wait.
        EACH_A PLACE_A = ALIGNED_K ? next_a[i] : shifted(next_a[i], more_a[i], line, push.k);
        EACH_B PLACE_B =
            ALIGNED_B ? next_b[i] : shifted(next_b[i], more_b[i], line, COLUMNS ? push.k : push.n);
        if (!is_inner(k)) {
            [[dont_unroll]] for (uint line = t / WORDS_A; !ALIGNED_K && line < LINES_A; line += STEP_A)
                PLACE_A = LOAD_A(k);
            [[dont_unroll]] for (uint line = t / WORDS_B; !ALIGNED_B && line < LINES_B; line += STEP_B)
                PLACE_B = LOAD_B(k);
        }
        barrier();
        if (k + BK < slice.y) {
            FETCH(k + BK)
        }
        [[unroll]] for (uint d = 0; d < BK; d += K) {
            MATRIX_A(gl_ScopeSubgroup) a[RM];
            MATRIX_B(gl_ScopeSubgroup) b;
            [[unroll]] for (uint i = 0; i < RM; i++)
                coopMatLoad(a[i], tile_a, side_a + (y + i * M) * PITCH_A + d / W_A, PITCH_A, BY_ROWS);
            [[unroll]] for (uint j = 0; j < RN; j++) {
                if (COLUMNS)
                    coopMatLoad(b, tile_b, side_b + (x + j * N) * PITCH_B + d / W_B, PITCH_B, BY_COLUMNS);
                else
                    coopMatLoad(b, tile_b, side_b + d * PITCH_B + x / W_B + j * N / W_B, PITCH_B, BY_ROWS);
                [[unroll]] for (uint i = 0; i < RM; i++)
                    sum[i][j] = coopMatMulAdd(a[i], b, sum[i][j]);
            }
        }
    }

    const bool direct = WHOLE || (ALIGNED_N && top + BM <= push.m && left + BN <= push.n);
    [[unroll]] for (uint i = 0; i < RM; i++)
        [[unroll]] for (uint j = 0; j < RN; j++)
            store_c(sum[i][j], top + y + i * M, left + x + j * N, direct);
}
