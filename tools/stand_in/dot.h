// Dot products of bf16, for Mesa's reader of SPIR-V. Mesa 25.0 does not know that type, so the test layer
// turns it into a 16-bit unsigned integer, of which OpDot is otherwise not allowed.
#pragma once

#include "nir_builder.h"

// The products of bf16 are summed in f32, and the sum is rounded to the nearest bf16, or else to the even
// one.
static inline nir_def *stand_in_dot(nir_builder *b, const struct glsl_type *type, nir_def *x, nir_def *y) {
    if (glsl_get_base_type(type) != GLSL_TYPE_UINT16)
        return nir_fdot(b, x, y);
    nir_def *sum = nir_fdot(b, nir_ishl_imm(b, nir_u2u32(b, x), 16), nir_ishl_imm(b, nir_u2u32(b, y), 16));
    nir_def *is_odd = nir_iand_imm(b, nir_ushr_imm(b, sum, 16), 1);
    return nir_u2u16(b, nir_ushr_imm(b, nir_iadd(b, nir_iadd_imm(b, sum, 0x7fff), is_odd), 16));
}
