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

// The third dimension of a dispatch splits the terms into slices of whole steps, of which the last may be
// short or empty. Each slice writes a C of its own, below that of the slice before.
uvec2 slice_terms(uint terms, uint step) {
    const uint size = ((terms - 1) / step / gl_NumWorkGroups.z + 1) * step, first = gl_WorkGroupID.z * size;
    return uvec2(first, min(first + size, terms));
}
