#include "../common.h"

#define VB_EVICT_WORKGROUP 128
#define VB_EVICT_LOADS 16
#define VB_EVICT_STRIDE 64 // bytes: no cache line is shorter

VB_PUSH_BEGIN(vb_evict_push)
VB_UINT groups;
VB_PUSH_END
