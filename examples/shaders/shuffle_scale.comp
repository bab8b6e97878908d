/* What a stray double costs. A shuffle reduction scales each term by 0.001, as a float or as a double. In C and
CUDA the literal 0.001 is a double, so `sum += 0.001 * other` is the second kind.

vkbench shader shuffle_scale.comp -D SCALE=float,double --tolerance 1e-4 --groups 1024 --push chain=16 \
    --buffer '0=f32[65536]:random' --buffer '1=f32[65536]'

The two round differently, so they are held to a tolerance. A device with no fp64 skips the second. */
#version 450
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x = 64) in;

layout(push_constant) uniform Push { uint chain; };

layout(binding = 0) readonly restrict buffer Values { float values[]; };
layout(binding = 1) writeonly restrict buffer Sums { float sums[]; };

void main() {
    // Positive terms, so that no sum is a small difference of large ones.
    float sum = 1 + abs(values[gl_GlobalInvocationID.x]);
    for (uint i = 0; i < chain; i++)
        for (uint distance = gl_SubgroupSize / 2; distance > 0; distance /= 2)
            sum = float(SCALE(sum) + SCALE(1) / SCALE(1000) * SCALE(subgroupShuffleXor(sum, distance)));
    sums[gl_GlobalInvocationID.x] = sum;
}
