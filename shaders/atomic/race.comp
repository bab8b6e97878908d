#version 450
#extension GL_GOOGLE_include_directive : require
#include "race.h"

#include "../common.glsl"

layout(constant_id = 1) const bool ATOMIC = false;

// The buffer is neither coherent nor volatile, because that is how this mistake is usually made.
layout(binding = 0) restrict buffer Counts {
    uint counter;
    uint attempts;
};

void main() {
    const uint index = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (index >= push.n)
        return;
    if (ATOMIC)
        atomicAdd(counter, 1);
    else
        counter++;
    // A racing counter proves little. This word has one writer, and shows that the dispatch reached its end.
    if (index == push.n - 1)
        attempts += index + 1;
}
