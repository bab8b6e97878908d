#version 450
// variants: TYPE=F32,U32,F16,F64 FINISH=STORE,ADD,ORDER
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "common.glsl"
#include "subgroups.glsl"

VALUE reduce_subgroup(VALUE value, uint lanes) {
    return OP == VB_REDUCE_SUM ? subgroupAdd(value) : OP == VB_REDUCE_MIN ? subgroupMin(value) : subgroupMax(value);
}
