#version 450
// Counts the workgroups in flight. Each adds itself to `door` and waits there, and none leaves before the
// door is closed. So all that arrived before then were in flight together. Any of them closes it when its
// own bounded wait ends, so none depends on the progress of another.
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "resident.h"

#include "../common.glsl"

layout(constant_id = 1) const bool SHARED = false;
layout(constant_id = 2) const uint WORDS = 1;
const uint PAUSE = 64;

layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) coherent buffer Census {
    uint door;
    uint counted; // the arrivals when the door was closed
    uint waited;  // the workgroups that found it open
    uint sums[];
};

shared uint slab[WORDS];

void wait_at_door() {
    uint seen = atomicAdd(door, 1) + 1;
    if (seen >= VB_DOOR_CLOSED)
        return;
    atomicAdd(waited, 1);
    uint quiet = 0;
    for (uint look = 0; look < push.limit && quiet < push.quiet_polls && seen < VB_DOOR_CLOSED; look++) {
        const uint before = seen;
        // A pause, so that a wait can be long enough where a driver limits a shader's iterations.
        [[unroll]] for (uint i = 0; i < PAUSE; i++)
            seen = seen * seen + before;
        seen = atomicAdd(door, seen & push.zero);
        quiet = seen == before ? quiet + 1 : 0;
    }
    seen = atomicOr(door, VB_DOOR_CLOSED);
    if (seen < VB_DOOR_CLOSED)
        counted = seen;
}

void main() {
    const uint group = vb_group(), t = gl_LocalInvocationID.x;
    if (group >= push.groups)
        return;
    // No compiler can know which words are used, so it must allocate them all.
    const uint used = SHARED ? min(gl_WorkGroupSize.x, WORDS) : 0, start = keys[0] % WORDS;
    uint key = keys[t];
    if (t < used)
        slab[(start + t) % WORDS] = key;
    if (t == 0)
        wait_at_door();
    memoryBarrierBuffer();
    barrier();
    if (t < used)
        key = slab[(start + used - 1 - t) % WORDS];
    // An invocation that ended early would free its place for another, so each shows that it stayed.
    if (door >= VB_DOOR_CLOSED)
        atomicAdd(sums[group], key * (2 * group + 1));
}
