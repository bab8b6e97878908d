#version 450

layout(binding = 0) readonly buffer Scalars { float scalars[]; };
layout(binding = 0) buffer Vectors { vec4 first; vec4 vectors[]; };
layout(binding = 1) readonly buffer In { int values[]; } source;
layout(binding = 2) buffer Idle { uint idle[]; };
layout(set = 2, binding = 0, rgba8) uniform writeonly image2D picture;
layout(set = 1, binding = 0, r32ui) uniform readonly uimage2D labels;
layout(set = 1, binding = 1) uniform sampler2D both;
layout(set = 1, binding = 2) uniform itexture2D plain;
layout(set = 1, binding = 3) uniform sampler nearest;
layout(set = 3, binding = 0) uniform sampler1D line; // cannot be bound, and need not be

float inner() { return float(source.values[0]); }
float outer() { return inner() + scalars[1]; }
void uncalled() { idle[0] = uint(texture(line, float(0)).x); }

void main() {
    vectors[0] = vec4(outer()) + vec4(imageLoad(labels, ivec2(0)));
    imageStore(picture, ivec2(0), texture(both, vec2(0)) + vec4(texture(isampler2D(plain, nearest), vec2(0))));
}
