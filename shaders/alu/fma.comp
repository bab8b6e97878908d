#version 450
// variants: TYPE=F32,F16,F64,U32
// x += a y, then y += c x. Each product needs the sum before it, so nothing can be hoisted. Each sum replaces
// its addend, which is the only form that AMD can issue in pairs.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "chains.h"

#include "../common.glsl"

#if TYPE == F16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define VALUE f16vec2
#elif TYPE == F64
#define VALUE double
#elif TYPE == U32
#define VALUE uint
#define fma(a, b, c) ((a) * (b) + (c))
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
