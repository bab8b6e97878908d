#version 450
// variants: TYPE=F32,F16,F64,U32,U16,U64,F16F32
// x += a y, then y += c x. Each product needs the sum before it, so nothing can be hoisted. Each sum replaces
// its addend, which is the only form that AMD can issue in pairs.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "chains.h"

#include "../common.glsl"

// Values of the TYPE variant that only this kernel has.
#define U16 100
#define F16F32 101

#if TYPE == F16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define VALUE f16vec2
#elif TYPE == F64
#define VALUE double
#elif TYPE == U32
#define VALUE uint
#define fma(a, b, c) ((a) * (b) + (c))
#elif TYPE == U16
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#define VALUE u16vec2
#define fma(a, b, c) ((a) * (b) + (c))
#elif TYPE == U64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#define VALUE uint64_t
#define fma(a, b, c) ((a) * (b) + (c))
#elif TYPE == F16F32
// A factor is the upper 16 bits of a float, read as an f16. So every product has a new f16 factor, which no
// compiler can widen ahead of the loop, and no instruction is spent on narrowing a sum.
#define VALUE float
#define UPPER_HALF(value) unpackHalf2x16(floatBitsToUint(value)).y
#define fma(a, b, c) fma(UPPER_HALF(a), UPPER_HALF(b), c)
#else
#define VALUE float
#endif

layout(constant_id = 3) const uint TIE_STEPS = 0;
#define TIE TIE_STEPS

VALUE next_x(VALUE x, VALUE y, VALUE a) {
    return fma(a, y, x);
}

VALUE next_y(VALUE x, VALUE y, VALUE c) {
    return fma(c, x, y);
}

#include "chains.glsl"
