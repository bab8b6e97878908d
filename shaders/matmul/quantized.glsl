// What both passes of matmul/quantized know of the layout. BITS is the size of a weight.
#include "quantized.h"

#include "../common.glsl"

layout(constant_id = 1) const uint VECTORS = 1;

const uint CHUNKS_A_BLOCK = BITS / 4;

// A chunk of weights is multiplied by this many pieces of a vector, if that is in floats and if it is in
// bytes.
const uint FLOAT_PIECES = 8 / CHUNKS_A_BLOCK, BYTE_PIECES = 2 / CHUNKS_A_BLOCK;

uint row_chunks() {
    return push.blocks * CHUNKS_A_BLOCK;
}

// The scales of the quantized vectors are floats, and follow all of their bytes in the same buffer.
uint vector_scale_index(uint vector, uint block) {
    return (VECTORS * VB_QUANTIZED_BLOCK / 4 + vector) * push.blocks + block;
}
