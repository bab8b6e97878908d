// The work of atomic/global and atomic/shared, which the host replays to check them.
//
// A table of `addresses` words takes `span` updates from T invocations. Update j is made by invocation
// j mod T, on address j mod `addresses`. atomic/global has one table, and atomic/shared one a workgroup.
#include "../common.h"

#define VB_GLOBAL_UPDATES 16  // by one invocation, at most
#define VB_SHARED_UPDATES 256 // enough that clearing and saving the table take a small share of the time
#define VB_SHARED_INVOCATIONS 128

// The operands of `min` and `exchange` count down from here with the update's number. So each is unique,
// the last one decides a minimum, and all are the bits of normal floats.
#define VB_COUNTDOWN 0x40000000u

// What a table starts as for those two: above every operand, and a finite float.
#define VB_HIGH_WORD 0x7f000000u

VB_PUSH_BEGIN(vb_update_push)
VB_UINT n;
VB_UINT invocations; // T
VB_UINT addresses;
VB_PUSH_END

// An odd number, different for each invocation. Its multiples are the operands of `add` and `cas`.
VB_FUNCTION VB_UINT vb_update_stride(VB_UINT invocation) {
    VB_UINT hash = (invocation + 1u) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15)) * 0x85ebca77u;
    return (hash ^ (hash >> 13)) | 1u;
}
