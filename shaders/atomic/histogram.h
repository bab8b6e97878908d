#include "../common.h"

VB_PUSH_BEGIN(vb_histogram_push)
VB_UINT n;
VB_PUSH_END
