// A chain is two values, x and y. A step gives x a new value, and then y, with the operands a and c.
// The input is a, c, and ROWS pairs to start from; chain i takes pair i mod ROWS. Its last y is the output.
#include "../common.h"

// An invocation's chains are a workgroup's size apart. That is a power of two, and this is a prime above
// their number. So no two of them start alike, and no compiler can work out one in place of several.
#define VB_CHAIN_ROWS 251

#define VB_SPECIAL_RSQRT 0
#define VB_SPECIAL_EXP2 1
#define VB_SPECIAL_LOG2 2
#define VB_SPECIAL_SIN 3

VB_PUSH_BEGIN(vb_chain_push)
VB_UINT n;
VB_UINT steps;
VB_PUSH_END
