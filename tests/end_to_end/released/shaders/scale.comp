#version 450
#include "step.glsl"

layout(local_size_x_id = 3) in;
layout(push_constant) uniform Push { uint add; };
layout(binding = 0) readonly buffer Unused { float unused[]; };
layout(set = 1, binding = 2) buffer Data { uint data[]; };

void main() {
    data[gl_GlobalInvocationID.x] = scaled(data[gl_GlobalInvocationID.x]) + add;
}
