#include "../common.h"

#define VB_REDUCE_SUM 0
#define VB_REDUCE_MIN 1
#define VB_REDUCE_MAX 2

VB_PUSH_BEGIN(vb_reduce_push)
VB_UINT n; // 0 makes workgroup 0 store the identity, which is how an atomic's target is cleared
VB_PUSH_END
