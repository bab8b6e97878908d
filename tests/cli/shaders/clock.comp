// Never gives the same output twice.
#version 450
#extension GL_ARB_shader_clock : require

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Time { uvec2 now; };

void main() {
    if (gl_LocalInvocationIndex == 0)
        now = clock2x32ARB();
}
