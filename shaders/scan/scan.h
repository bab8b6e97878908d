// What the host and the shaders of the prefix sums share.
#include "../common.h"

// The values of scan/lookback's axes `order` and `poll`. Choice 0 of each leaves it to the plan.
#define VB_SCAN_BY_TICKET 1
#define VB_SCAN_BY_INDEX 2
#define VB_SCAN_POLL_LOAD 1
#define VB_SCAN_POLL_OR 2

// The state of scan/lookback is these two counters, and then two words for each tile.
#define VB_SCAN_TICKETS 0
#define VB_SCAN_FALLBACKS 1
#define VB_SCAN_COUNTERS 2

VB_PUSH_BEGIN(vb_scan_push)
VB_UINT n;     // elements
VB_UINT tiles; // one for each workgroup that has work to do
VB_UINT spins; // how often a workgroup polls a tile in vain before it sums that tile itself
VB_UINT stall; // if not 0, one tile in so many publishes nothing
VB_PUSH_END
