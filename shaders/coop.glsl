// What the cooperative-matrix kernels share. Include this after common.glsl.
// A and B hold ELEMENTs of SIZE bytes, and C holds SUMs. With HALF_SUMS those are f16.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_control_flow_attributes : require

#if TYPE == F16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define ELEMENT float16_t
#elif TYPE == BF16
#extension GL_EXT_bfloat16 : require
#define ELEMENT bfloat16_t
#elif TYPE == E4M3
#extension GL_EXT_float_e4m3 : require
#define ELEMENT floate4m3_t
#elif TYPE == E5M2
#extension GL_EXT_float_e5m2 : require
#define ELEMENT floate5m2_t
#else
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#define ELEMENT int8_t
#endif

#if TYPE == F16 || TYPE == BF16
#extension GL_EXT_shader_16bit_storage : require
#define SIZE 2
#define BITS uint16_t
#else
#extension GL_EXT_shader_8bit_storage : require
#define SIZE 1
#define BITS uint8_t
#endif

// A SUM_WORD is 16 bytes, which hold W_SUM sums.
#ifdef HALF_SUMS
#define SUM float16_t
#define SUM_WORD uvec4
#define W_SUM 8
#elif TYPE == I8
#define SUM int
#define SUM_WORD ivec4
#define W_SUM 4
#else
#define SUM float
#define SUM_WORD vec4
#define W_SUM 4
#endif

// One product is M x K times K x N.
layout(constant_id = 1) const uint M = 16;
layout(constant_id = 2) const uint N = 16;
layout(constant_id = 3) const uint K = 16;

#define MATRIX_A(scope) coopmat<ELEMENT, scope, M, K, gl_MatrixUseA>
#define MATRIX_B(scope) coopmat<ELEMENT, scope, K, N, gl_MatrixUseB>
#define MATRIX_C(scope) coopmat<SUM, scope, M, N, gl_MatrixUseAccumulator>
#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#define BY_COLUMNS gl_CooperativeMatrixLayoutColumnMajor

// Which invocation holds which element is the driver's secret. So to store part of a matrix, a subgroup
// first lays it out from element `at` of a shared array. That is of SUM_WORDs, which aligns it to the 16 bytes
// that a matrix needs.
#define SUBGROUP_BARRIER                                                                                     \
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)
#define LAY_OUT(matrix, array, at)                                                                           \
    SUBGROUP_BARRIER;                                                                                        \
    coopMatStore(matrix, array, (at) / W_SUM, N / W_SUM, BY_ROWS);                                           \
    SUBGROUP_BARRIER
#ifdef HALF_SUMS
#define LAID_OUT(array, at) unpackFloat2x16(array[(at) / 8][(at) / 2 % 4] >> (at) % 2 * 16).x
#else
#define LAID_OUT(array, at) array[(at) / 4][(at) % 4]
#endif
