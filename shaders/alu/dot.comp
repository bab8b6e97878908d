#version 450
// Works like alu/fma, with the dot product of four signed bytes in place of the product.
#extension GL_EXT_integer_dot_product : require
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "chains.h"

#include "../common.glsl"

#define VALUE int

int next_x(int x, int y, int a) {
    return x + dotPacked4x8EXT(a, y);
}

int next_y(int x, int y, int c) {
    return y + dotPacked4x8EXT(c, x);
}

#include "chains.glsl"
