#version 450
// variants: BITS=4,8 DOT=0,1
// Multiplies a matrix of quantized weights by a few vectors. LANES neighbouring invocations share ROWS rows,
// and take their chunks in turn. So each load of a vector serves ROWS rows, and each load of weights serves
// every vector. At the end, the lanes' sums are joined in shared memory.
//
// A 4-bit weight is stored plus 8. Byte i of a block has weight i in its low half, and weight i + 16 in its
// high half. An 8-bit weight is a signed byte.
#if DOT
#extension GL_EXT_integer_dot_product : require
#endif
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "quantized.glsl"

layout(constant_id = 2) const uint LANES = 1;
layout(constant_id = 3) const uint ROWS = 1;

const uint GROUP_ROWS = gl_WorkGroupSize.x / LANES * ROWS;

layout(binding = 0) readonly buffer Weights { uvec4 weights[]; };
layout(binding = 1) readonly buffer Scales { uint scale_pairs[]; };
#if DOT
layout(binding = 2) readonly buffer VectorBytes { ivec4 vector_bytes[]; };
layout(binding = 2) readonly buffer VectorScales { float vector_scales[]; };
#else
layout(binding = 2) readonly buffer Vectors { vec4 vectors[]; };
#endif
layout(binding = 3) writeonly buffer Results { float results[]; };

shared float lane_sums[LANES > 1 ? VECTORS * GROUP_ROWS * LANES : 1];

uvec4 chunks[ROWS];
float scales[ROWS];
float sums[ROWS * VECTORS];

#if DOT

// A 4-bit weight becomes a signed byte of 16 times its value, so the offset of 8 needs no correction later.
const float BYTE_UNIT = BITS == 4 ? 1.0 / 16 : 1.0;

ivec4 signed_bytes(uvec4 chunk, uint piece) {
    if (BITS == 8)
        return ivec4(chunk);
    const uvec4 signed_halves = chunk ^ 0x88888888u;
    return ivec4((piece == 0 ? signed_halves << 4 : signed_halves) & 0xf0f0f0f0u);
}

void add_products(uint chunk) {
    [[unroll]] for (uint v = 0; v < VECTORS; v++) {
        ivec4 x[BYTE_PIECES];
        [[unroll]] for (uint piece = 0; piece < BYTE_PIECES; piece++)
            x[piece] = vector_bytes[vb_quantized_piece(v, chunk, piece, row_chunks(), BYTE_PIECES)];
        const float x_scale = vector_scales[vector_scale_index(v, chunk / CHUNKS_A_BLOCK)] * BYTE_UNIT;
        [[unroll]] for (uint r = 0; r < ROWS; r++) {
            int sum = 0;
            [[unroll]] for (uint piece = 0; piece < BYTE_PIECES; piece++) {
                const ivec4 w = signed_bytes(chunks[r], piece);
                [[unroll]] for (uint word = 0; word < 4; word++)
                    sum += dotPacked4x8EXT(w[word], x[piece][word]);
            }
            sums[r * VECTORS + v] += float(sum) * (scales[r] * x_scale);
        }
    }
}

#else

// Returns the unsigned field at `bit` of the word, less half of its range. Many GPUs convert integers at a
// fraction of their rate of arithmetic. So the field stays where it is, as part of the mantissa of a float
// whose exponent gives its lowest bit the value 1, and an exact subtraction removes the float's leading one.
float centred_field(uint word, uint bit) {
    const uint place = bit % 16;
    const uint mask = ((1u << BITS) - 1) << place;
    // With the exponent in a register, the mask can be the one literal of a single and-or instruction.
    const uint exponent = (127 + 23 - place) << 23 | push.zero;
    const float offset = float((1u << (23 - place)) + (1u << (BITS - 1)));
    precise const float value = uintBitsToFloat((word >> (bit - place) & mask) | exponent) - offset;
    return value;
}

// Returns the four weights that belong to a piece of a vector.
vec4 unpack_weights(uvec4 chunk, uint piece) {
    const uint word = BITS == 8 ? chunk[piece % 4] ^ 0x80808080u : chunk[piece % 4];
    const uint bit = piece / 4 * 4;
    return vec4(centred_field(word, bit), centred_field(word, bit + 8), centred_field(word, bit + 16),
                centred_field(word, bit + 24));
}

void add_products(uint chunk) {
    float unscaled[ROWS * VECTORS];
    [[unroll]] for (uint i = 0; i < ROWS * VECTORS; i++)
        unscaled[i] = 0;
    [[unroll]] for (uint piece = 0; piece < FLOAT_PIECES; piece++) {
        vec4 w[ROWS];
        [[unroll]] for (uint r = 0; r < ROWS; r++)
            w[r] = unpack_weights(chunks[r], piece);
        [[unroll]] for (uint v = 0; v < VECTORS; v++) {
            const vec4 x = vectors[vb_quantized_piece(v, chunk, piece, row_chunks(), FLOAT_PIECES)];
            [[unroll]] for (uint i = 0; i < 4; i++)
                [[unroll]] for (uint r = 0; r < ROWS; r++)
                    unscaled[r * VECTORS + v] += w[r][i] * x[i];
        }
    }
    [[unroll]] for (uint i = 0; i < ROWS * VECTORS; i++)
        sums[i] += unscaled[i] * scales[i / VECTORS];
}

#endif

void store(uint row, uint vector, float sum) {
    if (row < push.rows)
        results[vector * push.m + push.first_row + row] = sum;
}

void join_lanes(uint group_row, uint own_row, uint lane) {
    [[unroll]] for (uint i = 0; i < ROWS * VECTORS; i++)
        lane_sums[(i % VECTORS * GROUP_ROWS + own_row + i / VECTORS) * LANES + lane] = sums[i];
    barrier();
    for (uint result = gl_LocalInvocationID.x; result < VECTORS * GROUP_ROWS; result += gl_WorkGroupSize.x) {
        float sum = 0;
        // Each invocation starts at another lane, which avoids bank conflicts.
        [[unroll]] for (uint i = 0; i < LANES; i++)
            sum += lane_sums[result * LANES + (result + i) % LANES];
        store(group_row + result % GROUP_ROWS, result / GROUP_ROWS, sum);
    }
}

void main() {
    const uint group_row = vb_group() * GROUP_ROWS;
    const uint own_row = gl_LocalInvocationID.x / LANES * ROWS;
    // With one lane, a compiler can see that all invocations load the same piece of a vector.
    const uint lane = LANES > 1 ? gl_LocalInvocationID.x % LANES : 0;

    // A row beyond the end reads the last one again, and its sum is not stored.
    uint starts[ROWS];
    [[unroll]] for (uint r = 0; r < ROWS; r++)
        starts[r] = min(group_row + own_row + r, push.rows - 1) * row_chunks();
    [[unroll]] for (uint i = 0; i < ROWS * VECTORS; i++)
        sums[i] = 0;

    for (uint chunk = lane; chunk < row_chunks(); chunk += LANES) {
        uint pairs[ROWS];
        [[unroll]] for (uint r = 0; r < ROWS; r++) {
            chunks[r] = weights[starts[r] + chunk];
            pairs[r] = scale_pairs[(starts[r] + chunk) / CHUNKS_A_BLOCK / 2];
        }
        [[unroll]] for (uint r = 0; r < ROWS; r++)
            scales[r] = unpackHalf2x16(pairs[r] >> (starts[r] + chunk) / CHUNKS_A_BLOCK % 2 * 16).x;
        add_products(chunk);
    }

    if (LANES > 1) {
        join_lanes(group_row, own_row, lane);
    } else {
        [[unroll]] for (uint i = 0; i < ROWS * VECTORS; i++)
            store(group_row + own_row + i / VECTORS, i % VECTORS, sums[i]);
    }
}
