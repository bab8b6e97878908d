#include "../common.h"

VB_PUSH_BEGIN(vb_race_push)
VB_UINT n;
VB_PUSH_END
