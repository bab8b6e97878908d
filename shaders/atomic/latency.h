#include "../common.h"

#define VB_ATOMIC_LATENCY_UNROLL 16

VB_PUSH_BEGIN(vb_atomic_latency_push)
VB_UINT steps;
VB_PUSH_END
