#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 8, local_size_y = 4) in;

struct Light {
    vec3 colour;
    float power;
};

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node {
    Node next;
    float value;
};

layout(push_constant) uniform Push {
    layout(offset = 8) Node head;
    ivec3 shift;
    uint taps[3];
    float16_t gain;
};

layout(set = 1, binding = 2, std140) uniform Params {
    float weights[2];
    mat2x3 columns;
    layout(row_major) mat2x3 rows;
    Light lights[2];
    double last;
} params;

layout(binding = 3) buffer Out {
    uint total;
    vec3 points[];
};

void main() {
    points[0] = params.lights[1].colour * head.next.value;
}
