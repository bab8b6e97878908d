#version 450
// Reads one value from each kind of image and texel buffer, and changes the writable ones in place.
layout(binding = 0) buffer Out { uint found[6]; };
layout(binding = 1, r32ui) uniform uimage3D volume;
layout(binding = 2) uniform usampler2DArray layered;
layout(binding = 3) uniform usamplerCube cube;
layout(binding = 4) uniform usamplerBuffer table;
layout(binding = 5, rgba32ui) uniform uimageBuffer texels;
layout(binding = 6) uniform usampler2DArray one_level;

void main() {
    found[0] = imageAtomicAdd(volume, ivec3(1, 2, 3), 1000u);
    found[1] = textureLod(layered, vec3(0.75, 0.25, 2), 1.0).x;
    found[2] = textureLod(cube, vec3(0, -1, 0), 0.0).x;
    found[3] = texelFetch(table, 3).y;
    found[4] = textureSize(table);
    found[5] = texelFetch(one_level, ivec3(0, 0, 1), 0).x;
    imageStore(texels, 1, imageLoad(texels, 1) + 100);
}
