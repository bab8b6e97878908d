#version 450
// Three blocks have a member called size, each of another type, and two constants share an id.
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint BLOCK = 4;
layout(binding = 0) buffer Out { uint data[]; };
layout(binding = 1) uniform Source { uvec2 size; } source;
layout(set = 1, binding = 2) uniform Target { uvec3 size; };
layout(push_constant) uniform Push { uint size; } params;

void main() {
    uint thousands = BLOCK * 1000; // a variable for the optimiser to remove
    data[gl_LocalInvocationID.x] = thousands + source.size.y * 100 + size.z * 10 + params.size;
}
