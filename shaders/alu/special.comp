#version 450
// y sums a function of x, which creeps upwards. Applying it to its own result would soon reach a fixed point,
// which says nothing of how often it ran.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "chains.h"

#include "../common.glsl"

layout(constant_id = 3) const uint OP = VB_SPECIAL_RSQRT;

#define VALUE float

float next_x(float x, float y, float a) {
    return x + a;
}

float next_y(float x, float y, float c) {
    return y + (OP == VB_SPECIAL_RSQRT ? inversesqrt(x) : OP == VB_SPECIAL_EXP2 ? exp2(x) : OP == VB_SPECIAL_LOG2 ? log2(x) : sin(x));
}

#include "chains.glsl"
