#include "../common.h"

VB_PUSH_BEGIN(vb_mix_push)
VB_UINT start;
VB_PUSH_END

// One step on two words. It can be undone, so no step is lost on the way to the result; and its shifts and
// products leave a compiler nothing to merge between steps.
#define VB_MIX_STEP(a, b, key) ((a) = ((a) + (key)) * 0x9e3779b1U, (b) += (a) ^ ((a) >> 15), (a) ^= (b) >> 7)
