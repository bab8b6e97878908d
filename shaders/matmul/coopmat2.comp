#version 450
// variants: TYPE=F16,BF16,I8,E4M3,E5M2 CLAMP=0,1
// variants: TYPE=F16 HALF_SUMS=1 CLAMP=0,1
// needs: vulkan1.3
//
// A workgroup holds one M x N matrix of C, and the driver stages A and B. With CLAMP, loads beyond an edge
// give zeros and stores there are dropped. Without it, m, n and k are whole tiles.
#extension GL_GOOGLE_include_directive : require
#extension GL_NV_cooperative_matrix2 : require
#include "matmul.h"

#include "../common.glsl"
#include "../coop.glsl"
#include "workgroups.glsl"

layout(constant_id = 4) const uint UNROLL = 4;
layout(constant_id = 5) const bool COLUMNS = false; // B is stored column by column
// The sizes are constants, because the driver uses wide loads only where it can prove rows aligned.
layout(constant_id = 6) const uint SIZE_M = 4096;
layout(constant_id = 7) const uint SIZE_N = 4096;
layout(constant_id = 8) const uint SIZE_K = 4096;

layout(binding = 0) readonly buffer A { ELEMENT a[]; };
layout(binding = 1) readonly buffer B { ELEMENT b[]; };
layout(binding = 2) writeonly buffer C { SUM c[]; };

#if CLAMP
#define MODE gl_CooperativeMatrixClampModeConstantNV
#else
#define MODE gl_CooperativeMatrixClampModeUndefinedNV
#endif
#define TENSOR(rows, columns) setTensorLayoutDimensionNV(createTensorLayoutNV(2, MODE), rows, columns)

void main() {
    const uint group = vb_group(), tiles_m = (SIZE_M + M - 1) / M, tiles_n = (SIZE_N + N - 1) / N;
    if (group >= tiles_m * tiles_n)
        return;
    const uvec2 tile = banded_tile(group, tiles_m, tiles_n, 8);
    const uint top = tile[0] * M, left = tile[1] * N;
    tensorLayoutNV<2, MODE> all_a = TENSOR(SIZE_M, SIZE_K), all_c = TENSOR(SIZE_M, SIZE_N);
    tensorLayoutNV<2, MODE> all_b = TENSOR(COLUMNS ? SIZE_N : SIZE_K, COLUMNS ? SIZE_K : SIZE_N);
    tensorViewNV<2, false, 1, 0> flip = createTensorViewNV(2, false, 1, 0);

    MATRIX_C(gl_ScopeWorkgroup) sum = MATRIX_C(gl_ScopeWorkgroup)(SUM(0));
    for (uint first = 0; first < SIZE_K; first += UNROLL * K)
        [[unroll]] for (uint u = 0; u < UNROLL; u++) {
            const uint k = first + u * K;
            MATRIX_A(gl_ScopeWorkgroup) tile_a;
            MATRIX_B(gl_ScopeWorkgroup) tile_b;
            coopMatLoadTensorNV(tile_a, a, 0, sliceTensorLayoutNV(all_a, top, M, k, K));
            if (COLUMNS)
                coopMatLoadTensorNV(tile_b, b, 0, sliceTensorLayoutNV(all_b, left, N, k, K), flip);
            else
                coopMatLoadTensorNV(tile_b, b, 0, sliceTensorLayoutNV(all_b, k, K, left, N));
            sum = coopMatMulAdd(tile_a, tile_b, sum);
        }
    coopMatStoreTensorNV(sum, c, 0, sliceTensorLayoutNV(all_c, top, M, left, N));
}
