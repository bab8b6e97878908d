#version 450

layout(local_size_x = 4) in;
layout(constant_id = 0) const float NUDGE = 0;
layout(binding = 0) buffer Data { float data[]; };

void main() {
    data[gl_LocalInvocationIndex] += NUDGE;
}
