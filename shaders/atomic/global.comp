#version 450
// variants: TYPE=U32,U64,F32 OP=ADD,MIN,EXCHANGE,CAS LANES=ALL
// variants: TYPE=U32,U64,F32 OP=ADD,MIN,CAS LANES=ELECTED
#extension GL_GOOGLE_include_directive : require
#include "types.glsl"

layout(binding = 0) coherent restrict buffer Table { WORD table[]; };

#define WORD_AT(address) table[(address) * SPACING]
#define MAX_UPDATES VB_GLOBAL_UPDATES
#define ACCUMULATES true
#include "update.glsl"

void main() {
    const uint invocation = vb_group() * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    update_table(invocation, invocation, 0, push.n);
}
