// The layout of matmul/quantized. A block is 32 weights of one row, which share an f16 scale. A chunk is 16
// bytes of weights, which one invocation loads at once: a block of 4-bit weights, or half a block of 8-bit
// ones.
#include "../common.h"

#define VB_QUANTIZED_BLOCK 32U

VB_PUSH_BEGIN(vb_quantized_push)
VB_UINT blocks;    // in a row
VB_UINT m;         // rows of the whole matrix
VB_UINT first_row; // of the slice of the matrix that is bound
VB_UINT rows;      // in that slice
VB_PUSH_END

// A vector is stored in 16-byte pieces, of which `pieces` belong to each of a row's `chunks`. The first
// pieces of all chunks come first, and so on, so that neighbouring invocations load neighbouring pieces.
VB_FUNCTION VB_UINT vb_quantized_piece(VB_UINT vector, VB_UINT chunk, VB_UINT piece, VB_UINT chunks,
                                       VB_UINT pieces) {
    return (vector * pieces + piece) * chunks + chunk;
}
