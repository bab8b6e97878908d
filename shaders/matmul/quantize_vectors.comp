#version 450
// variants: BITS=4,8
// The first pass of matmul/quantized with integer dot products. Each invocation turns a block of a vector
// into signed bytes and a scale, so that its largest magnitude becomes 127.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "quantized.glsl"

layout(binding = 0) readonly buffer Vectors { vec4 vectors[]; };
layout(binding = 1) writeonly buffer VectorBytes { uvec4 vector_bytes[]; };
layout(binding = 1) writeonly buffer VectorScales { float vector_scales[]; };

// Rounds to the 11 bits of an f16. packHalf2x16 would leave the direction of rounding to the driver.
float round_to_half(float value) {
    return uintBitsToFloat((floatBitsToUint(value) + 0x1000u) & ~0x1fffu);
}

uint pack_bytes(vec4 values) {
    const uvec4 bytes = uvec4(ivec4(roundEven(values))) & 0xffu;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

void main() {
    const uint index = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    const uint vector = index / push.blocks, block = index % push.blocks;
    if (vector >= VECTORS)
        return;

    vec4 values[8], magnitudes = vec4(0);
    [[unroll]] for (uint i = 0; i < 8; i++) {
        const uint chunk = block * CHUNKS_A_BLOCK + i / FLOAT_PIECES;
        values[i] = vectors[vb_quantized_piece(vector, chunk, i % FLOAT_PIECES, row_chunks(), FLOAT_PIECES)];
        magnitudes = max(magnitudes, abs(values[i]));
    }
    const float largest = max(max(magnitudes.x, magnitudes.y), max(magnitudes.z, magnitudes.w));
    const float factor = largest > 0 ? 127 / largest : 0;

    [[unroll]] for (uint i = 0; i < 2; i++) {
        uvec4 bytes;
        [[unroll]] for (uint word = 0; word < 4; word++)
            bytes[word] = pack_bytes(values[4 * i + word] * factor);
        const uint chunk = block * CHUNKS_A_BLOCK + i / BYTE_PIECES;
        vector_bytes[vb_quantized_piece(vector, chunk, i % BYTE_PIECES, row_chunks(), BYTE_PIECES)] = bytes;
    }
    vector_scales[vector_scale_index(vector, block)] = round_to_half(largest / 127);
}
