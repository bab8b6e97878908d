// The work of subgroup/cosine.
#include "../common.h"

#define VB_COSINE_ANGLES 1021 // lane i takes angle i mod this prime, so the host follows only so many chains
#define VB_COSINE_STEPS 5
#define VB_COSINE_WIDTH 32 // the most lanes that so many steps reduce

// Each block of lanes has a total in a cache line of its own. With a single total, a large case would time
// nothing but the queue for that word.
#define VB_COSINE_BLOCK 1024
#define VB_COSINE_SPACING 32

#define VB_COSINE_FIXED_POINT 256 // an integer total counts in fractions of this

VB_PUSH_BEGIN(vb_cosine_push)
VB_UINT n;
VB_UINT chain;
// No compiler sees the factor, so none can tell that a float would do in place of the double.
float factor;
VB_UINT wide_factor[2];
VB_PUSH_END
