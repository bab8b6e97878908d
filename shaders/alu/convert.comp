#version 450
// variants: TYPE=F16,F64,U32
// y is the bits of a float, which goes to another type and back. An integer is added to the bits on each
// side, x there and c here, or the compiler would cancel the conversions against each other.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "chains.h"

#include "../common.glsl"

#define VALUE uint

uint next_x(uint x, uint y, uint a) {
    return x;
}

uint next_y(uint x, uint y, uint c) {
    const float here = uintBitsToFloat(y);
#if TYPE == F16
    const float back = unpackHalf2x16(packHalf2x16(vec2(here, 0)) + x).x;
#elif TYPE == F64
    const float back = float(packDouble2x32(unpackDouble2x32(double(here)) + uvec2(0, x)));
#else
    const float back = float(int(here) + int(x));
#endif
    return floatBitsToUint(back) + c;
}

#include "chains.glsl"
