#include "../common.h"

VB_PUSH_BEGIN(vb_add_push)
VB_UINT words; // of four elements
VB_PUSH_END
