#version 450
// Does nothing while it is timed. To show that it runs, it is given a value, which it adds to a total.
#extension GL_GOOGLE_include_directive : require
#include "dispatch.h"

#include "../common.glsl"

layout(binding = 0) buffer Total { uint total; };

void main() {
    if (push.value != 0)
        atomicAdd(total, push.value + vb_group());
}
