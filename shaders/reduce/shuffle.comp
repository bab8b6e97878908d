#version 450
// variants: TYPE=F32,U32,F16,F64 FINISH=STORE,ADD,ORDER
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "common.glsl"
#include "subgroups.glsl"

// A butterfly: after log2(lanes) exchanges, every lane holds the result.
VALUE reduce_subgroup(VALUE value, uint lanes) {
    for (uint distance = lanes / 2; distance > 0; distance /= 2)
        value = combine(value, subgroupShuffleXor(value, distance));
    return value;
}
