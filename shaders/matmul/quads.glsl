// Loads of four elements straight from A and B. Include this after defining ALIGNED_A and ALIGNED_B, which
// say that k and n are multiples of 4.

// A WORD is four elements as they lie in memory.
#if TYPE == F16
#define WORD uvec2
QUAD unpack(WORD word) {
    return QUAD(unpackHalf2x16(word.x), unpackHalf2x16(word.y));
}
#elif TYPE == I8
#define WORD int
QUAD unpack(WORD word) {
    return QUAD(bitfieldExtract(word, 0, 8), bitfieldExtract(word, 8, 8), bitfieldExtract(word, 16, 8), word >> 24);
}
#else
#define WORD QUAD
#define unpack(word) (word)
#endif

layout(binding = 0) readonly buffer AWords { WORD a_words[]; };
layout(binding = 0) readonly buffer AElements { ELEMENT a_elements[]; };
layout(binding = 1) readonly buffer BWords { WORD b_words[]; };
layout(binding = 1) readonly buffer BElements { ELEMENT b_elements[]; };

// Four terms of a row of A, with 0 for those past its end.
QUAD load_a(uint row, uint term) {
    if (ALIGNED_A)
        return unpack(a_words[row * (push.k / 4) + term / 4]);
    QUAD quad;
    [[unroll]] for (uint e = 0; e < 4; e++)
        quad[e] = term + e < push.k ? REAL(a_elements[row * push.k + term + e]) : REAL(0);
    return quad;
}

// Four columns of a row of B, of which only the first `count` are needed. Past its edges B repeats: A is 0
// there, or the sum is not stored.
QUAD load_b(uint term, uint column, uint count) {
    const uint row = ALIGNED_A ? term : min(term, push.k - 1);
    if (ALIGNED_B)
        return unpack(b_words[row * (push.n / 4) + column / 4]);
    QUAD quad = QUAD(0);
    [[unroll]] for (uint j = 0; j < 4; j++)
        if (j < count)
            quad[j] = REAL(b_elements[row * push.n + min(column + j, push.n - 1)]);
    return quad;
}
