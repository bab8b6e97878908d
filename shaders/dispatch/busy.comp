#version 450
// Keeps the queue busy.
#extension GL_GOOGLE_include_directive : require
#include "dispatch.h"

#include "../common.glsl"

layout(binding = 0) writeonly buffer Result { uint result; };

void main() {
    uint x = push.value + vb_group();
    for (uint trip = 0; trip < VB_BUSY_TRIPS; trip++)
        x = vb_busy_trip(x);
    result = x;
}
