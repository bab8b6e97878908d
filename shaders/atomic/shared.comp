#version 450
// variants: TYPE=U32,U64,F32 OP=ADD,MIN,EXCHANGE,CAS LANES=ALL
// variants: TYPE=U32,U64,F32 OP=ADD,MIN,CAS LANES=ELECTED
// Each workgroup clears a table in shared memory, updates it, and saves it without its padding.
#extension GL_GOOGLE_include_directive : require
#include "types.glsl"

layout(constant_id = 4) const uint WORDS = 1;

layout(binding = 0) writeonly restrict buffer Saved { WORD saved[]; };

shared WORD table[WORDS];

#define WORD_AT(address) table[(address) * SPACING]
#define MAX_UPDATES VB_SHARED_UPDATES
#define ACCUMULATES false
#include "update.glsl"

WORD initial() {
#if OP == ADD || OP == CAS
    return WORD(0);
#else
    return operand(VB_HIGH_WORD, VB_COUNTDOWN - VB_HIGH_WORD);
#endif
}

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x;
    const uint span = VB_SHARED_INVOCATIONS * VB_SHARED_UPDATES, first = group * span;
    if (first >= push.n)
        return;
    for (uint address = t; address < push.addresses; address += VB_SHARED_INVOCATIONS)
        WORD_AT(address) = initial();
    barrier();
    update_table(group * VB_SHARED_INVOCATIONS + t, t, first, min(span, push.n - first));
    barrier();
    for (uint address = t; address < push.addresses; address += VB_SHARED_INVOCATIONS)
        saved[group * push.addresses + address] = WORD_AT(address);
}
