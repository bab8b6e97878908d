// The work of subgroup/latency and subgroup/throughput.
#include "../common.h"

#define VB_EXCHANGE_UNROLL 16 // operations in one pass of the loop, over all the chains
#define VB_EXCHANGE_MAX_CHAINS 4
#define VB_EXCHANGE_MAX_WORKGROUP 1024

VB_PUSH_BEGIN(vb_exchange_push)
VB_UINT n;
VB_UINT steps;
VB_PUSH_END
