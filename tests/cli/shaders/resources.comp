// Two images, a uniform block and a device address, each of which leaves its mark on the output.
#version 450
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 4, local_size_y = 2) in;
layout(buffer_reference) readonly buffer Table { float at[]; };
layout(push_constant) uniform Push { Table table; };
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, r32f) writeonly uniform image2D target;
layout(binding = 2) uniform Settings {
    float gain;
    vec2 slope;
};

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(target, at, vec4(gain * texelFetch(source, at, 0).x + dot(slope, vec2(at)) + table.at[at.x]));
}
