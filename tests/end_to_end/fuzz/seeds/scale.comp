#version 450

layout(local_size_x_id = 3) in;
layout(push_constant) uniform Push { uint add; };
layout(set = 1, binding = 2) buffer Data { uint data[]; };

void main() { data[gl_GlobalInvocationID.x] += add; }
