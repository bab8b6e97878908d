#version 450
// x and y are vectors of four bf16, and the operands are 4 x 4 matrices. A step is x = a y, then y = c x, which
// is eight dot products. Vulkan's dot product has no addend and rounds to bf16, so a sum cannot run on as it
// does in alu/dot's i8. Every factor from a chain is new in each step, so no product can be hoisted.
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "chains.h"

#include "../common.glsl"

struct Matrix {
    bf16vec4 rows[4];
};

#define VALUE bf16vec4
#define OPERAND Matrix

bf16vec4 times(Matrix m, bf16vec4 v) {
    return bf16vec4(dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v), dot(m.rows[3], v));
}

bf16vec4 next_x(bf16vec4 x, bf16vec4 y, Matrix a) {
    return times(a, y);
}

bf16vec4 next_y(bf16vec4 x, bf16vec4 y, Matrix c) {
    return times(c, x);
}

#include "chains.glsl"
