#include "../common.h"

// Set in `door` by the first workgroup that stops waiting. The bits below it count arrivals.
#define VB_DOOR_CLOSED 0x80000000u

VB_PUSH_BEGIN(vb_resident_push)
VB_UINT groups;
VB_UINT quiet_polls; // polls that see no new arrival, after which the door is closed
VB_UINT limit;       // polls in all, after which it is closed anyway
VB_PUSH_END
