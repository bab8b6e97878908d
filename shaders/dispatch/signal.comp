#version 450
// Tells the host that it ran, by a plain store: not every bus carries atomics to the host's memory.
#extension GL_GOOGLE_include_directive : require
#include "dispatch.h"

#include "../common.glsl"

layout(binding = 0) coherent writeonly buffer Word { uint word; };

void main() {
    word = push.value + vb_group();
}
