// Gives index + BIAS, after SPIN steps that no compiler can drop and that change nothing.
#version 450

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint SPIN = 0;
layout(constant_id = 1) const uint BIAS = 0;
layout(push_constant) uniform Push { uint zero; };
layout(binding = 0) buffer Data { uint data[64]; };

void main() {
    uint state = gl_GlobalInvocationID.x;
    for (uint i = 0; i < SPIN; i++)
        state = (state ^ state >> 7) * (state | 1) + i;
    data[gl_LocalInvocationIndex] = gl_LocalInvocationIndex + BIAS + (state & zero);
}
