#include "../common.h"

#define VB_CHASE_LINE 32 // words from one link to the next: the longest cache line of any GPU
#define VB_CHASE_UNROLL 64
#define VB_CHASE_WORKGROUP 64

// The words of the result: where the chase stood at the reset, the sum of the links since, and the last one.
#define VB_CHASE_START 0
#define VB_CHASE_SUM 1
#define VB_CHASE_END 2

VB_PUSH_BEGIN(vb_chase_push)
VB_UINT lines;
VB_UINT steps; // 0 makes it the reset
VB_PUSH_END
