// The types of matmul/tiled's kernels. ELEMENT is in memory; REAL is summed, and a QUAD is four of those.

#if TYPE == F16
#extension GL_EXT_shader_16bit_storage : require
#define ELEMENT float16_t
#elif TYPE == I8
#extension GL_EXT_shader_8bit_storage : require
#define ELEMENT int8_t
#else
#define ELEMENT REAL
#endif

#if TYPE == F64
#define REAL double
#define QUAD dvec4
#elif TYPE == I8
#define REAL int
#define QUAD ivec4
#else
#define REAL float
#define QUAD vec4
#endif
