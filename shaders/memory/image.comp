#version 450
// variants: ACCESS=SAMPLE
// variants: ACCESS=LOAD,STORE FORMAT=RGBA8,RGBA16F,RGBA32F
// Reads or writes each texel of an image once. A workgroup's invocations cover a patch of neighbouring texels,
// and its tile is a grid of such patches. A read leaves one integer sum for each tile.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "image.h"

#include "../common.glsl"

#define SAMPLE 1
#define LOAD 2
#define STORE 3

#define RGBA8 1
#define RGBA16F 2
#define RGBA32F 3

#if FORMAT == RGBA8
#define FORMAT_QUALIFIER rgba8
#elif FORMAT == RGBA16F
#define FORMAT_QUALIFIER rgba16f
#elif FORMAT == RGBA32F
#define FORMAT_QUALIFIER rgba32f
#endif

layout(constant_id = 1) const uint ITEMS = 16;       // texels per invocation, and so patches per tile
layout(constant_id = 2) const uint ACROSS = 4;       // patches in a row of the tile
layout(constant_id = 3) const uint PATCH_WIDTH = 16; // in texels
layout(constant_id = 4) const bool MORTON = true;    // otherwise a patch is one row
layout(constant_id = 5) const bool OVERHANG = false; // the tile is wider or taller than the image
layout(constant_id = 6) const uint UNROLL = 16;      // texels in one turn of the loop

#if ACCESS == STORE
layout(binding = 0, FORMAT_QUALIFIER) uniform restrict writeonly image2D image;
layout(binding = 1) restrict readonly buffer Keys { uvec4 keys; };
#else
layout(binding = 0) restrict writeonly buffer Sums { uint sums[]; };
#if ACCESS == LOAD
layout(binding = 1, FORMAT_QUALIFIER) uniform restrict readonly image2D image;
#else
layout(binding = 1) uniform sampler2D image;
#endif
shared uint total;
#endif

// Packs bits 0, 2, 4, 6 and 8.
uint even_bits(uint bits) {
    bits &= 0x155;
    bits = (bits | bits >> 1) & 0x133;
    bits = (bits | bits >> 2) & 0x10f;
    return (bits | bits >> 4) & 0x1f;
}

// Returns the invocation's texel in the first patch of the tile. A GPU stores an image in small squares. In
// Morton order a subgroup covers whole squares, and each four lanes are the 2 x 2 that a texture unit takes.
uvec2 first_texel(uint tile, uvec2 patch_size) {
    const uint t = gl_LocalInvocationID.x;
    const uvec2 in_patch = MORTON ? uvec2(even_bits(t), even_bits(t >> 1)) : uvec2(t, 0);
    const uvec2 place = uvec2(tile & (push.tiles_across - 1), tile >> findLSB(push.tiles_across));
    return place * patch_size * uvec2(ACROSS, ITEMS / ACROSS) + in_patch;
}

#if ACCESS == STORE
vec4 texel_value(uint index, uvec4 factors) {
    const uvec4 words = vb_stream_hash(index) * factors;
#if FORMAT == RGBA8
    return unpackUnorm4x8(words.x);
#elif FORMAT == RGBA16F
    const uvec2 halves = (words.xy & VB_IMAGE_KEEP_F16) | VB_IMAGE_SET_F16;
    return vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
#else
    return uintBitsToFloat((words & VB_IMAGE_KEEP_F32) | VB_IMAGE_SET_F32);
#endif
}
#else
// Reads the texel that is `step` away from `first`, and rounds the scaled sum of its channels. The host chose
// the texels so that this is a whole number, and so rounding removes the errors of the filter.
uint read_texel(uvec2 first, uvec2 step) {
#if ACCESS == LOAD
    const vec4 texel = imageLoad(image, ivec2(first + step));
#else
    // Every term is a small multiple of a power of two, so the coordinates are exact.
    const vec2 size = vec2(push.texel_width, push.texel_height);
    const vec4 texel = textureLod(image, vec2(step) * size + (vec2(first) + push.offset) * size, 0);
#endif
    return uint((texel.r + texel.g + texel.b + texel.a) * push.scale + (VB_IMAGE_BIAS + 0.5));
}
#endif

void main() {
    const uint tile = vb_group();
    if (tile >= push.tiles)
        return;
    const uvec2 patch_size = uvec2(PATCH_WIDTH, gl_WorkGroupSize.x / PATCH_WIDTH);
    const uvec2 first = first_texel(tile, patch_size);
#if ACCESS == STORE
    const uvec4 factors = keys;
#else
    if (gl_LocalInvocationID.x == 0)
        total = 0;
    barrier();
    uint sum = 0;
#endif
    for (uint done = 0; done < ITEMS; done += UNROLL)
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            const uvec2 step = uvec2((done + i) % ACROSS, (done + i) / ACROSS) * patch_size;
            const uvec2 at = first + step;
            if (!OVERHANG || all(lessThan(at, uvec2(push.width, push.height)))) {
#if ACCESS == STORE
                imageStore(image, ivec2(at), texel_value(at.y * push.width + at.x, factors));
#else
                sum += read_texel(first, step);
#endif
            }
        }
#if ACCESS != STORE
    atomicAdd(total, sum);
    barrier();
    if (gl_LocalInvocationID.x == 0)
        sums[tile] = total;
#endif
}
