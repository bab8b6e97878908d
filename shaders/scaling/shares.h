// A fixed job, cut into rows of one item per invocation. Each workgroup takes a run of whole rows.
#include "../common.h"

#define VB_SPREAD_STEPS 16 // dependent multiply-adds per item
#define VB_SUM_LOADS 8     // 16-byte loads that an invocation has in flight

VB_PUSH_BEGIN(vb_shares_push)
VB_UINT first_group; // first, so that a repeated step counts it up
VB_UINT groups;
VB_UINT rows;  // of every workgroup
VB_UINT extra; // the workgroups that take one row more
VB_UINT n;
VB_PUSH_END
