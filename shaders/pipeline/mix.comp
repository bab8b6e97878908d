#version 450
// variants: STEPS=1,32,512
//
// A shader of a chosen size: an integer hash of STEPS steps. They are written out, because a driver decides
// for itself how much code a loop becomes.
#extension GL_GOOGLE_include_directive : require
#include "mix.h"

#include "../common.glsl"

// The key enters every step, so a pipeline that a cache made for another key gives a wrong result.
layout(constant_id = 1) const uint KEY = 0;

layout(binding = 0) writeonly restrict buffer Words { uvec2 words[]; };

#define TWICE(code) code code
#define TIMES_32(code) TWICE(TWICE(TWICE(TWICE(TWICE(code)))))
#define STEP VB_MIX_STEP(a, b, KEY);

void main() {
    const uint index = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    uint a = index, b = push.start;
#if STEPS == 1
    STEP
#elif STEPS == 32
    TIMES_32(STEP)
#else
    TWICE(TWICE(TWICE(TWICE(TIMES_32(STEP)))))
#endif
    words[index] = uvec2(a, b);
}
