#version 450
// Makes every mip level of a square image in one dispatch. Each texel is the maximum of the four below it, so
// the result is exact. A workgroup reduces 64x64 texels to one, and the last to finish makes the other levels.
layout(local_size_x = 128) in;
layout(push_constant) uniform Params { uint mips, workgroups; };
layout(binding = 0, rgba16f) uniform image2DArray levels[13];
layout(binding = 1, rgba16f) coherent uniform image2DArray level6; // passes between workgroups
layout(binding = 2) coherent buffer Counters { uint finished[6]; };

shared uvec2 tile[32][32]; // four halves each
shared bool is_last;

vec4 fetch(uint level, ivec2 at, ivec2 corner) {
    ivec3 texel = ivec3(corner + at, gl_WorkGroupID.z);
    if (level == 0)
        return imageLoad(levels[0], texel);
    if (level == 6)
        return imageLoad(level6, texel);
    // Each level stays in the tile at twice the spacing of the one before.
    at <<= level % 6 - 1;
    return vec4(unpackHalf2x16(tile[at.y][at.x].x), unpackHalf2x16(tile[at.y][at.x].y));
}

// Makes up to six levels from side x side texels of level `first`.
void reduce(uint first, ivec2 corner, int side) {
    for (uint level = first; level < min(first + 6, mips); level++) {
        side /= 2;
        for (int i = int(gl_LocalInvocationIndex); i < side * side; i += 128) {
            ivec2 at = ivec2(i % side, i / side);
            vec4 most = fetch(level, 2 * at, corner);
            for (int k = 1; k < 4; k++)
                most = max(most, fetch(level, 2 * at + ivec2(k & 1, k >> 1), corner));
            ivec3 texel = ivec3(corner / 2 + at, gl_WorkGroupID.z);
            if (level == 5)
                imageStore(level6, texel, most);
            else
                imageStore(levels[level + 1], texel, most);
            at <<= level - first;
            tile[at.y][at.x] = uvec2(packHalf2x16(most.xy), packHalf2x16(most.zw));
        }
        corner /= 2;
        barrier();
    }
}

void main() {
    reduce(0, 64 * ivec2(gl_WorkGroupID.xy), 64);
    memoryBarrier();
    if (gl_LocalInvocationIndex == 0)
        is_last = atomicAdd(finished[gl_WorkGroupID.z], 1) == workgroups - 1;
    memoryBarrier();
    barrier();
    if (is_last)
        reduce(6, ivec2(0), imageSize(level6).x);
}
