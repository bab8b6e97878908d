#include "../common.h"

// Each turn of the shader's main loop does this many multiply-adds on each element.
#define VB_OVERLAP_UNROLL 16

VB_PUSH_BEGIN(vb_overlap_push)
VB_UINT words; // of four elements
VB_UINT fmas;  // on each element
VB_UINT one;   // 1, although no compiler can know it
VB_PUSH_END
