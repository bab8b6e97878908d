#include "../common.h"

VB_PUSH_BEGIN(vb_dispatch_push)
VB_UINT value;
VB_PUSH_END

// The busy kernel is one chain of dependent steps, so it takes a millisecond or a few on any device.
#define VB_BUSY_TRIPS 49152U

VB_FUNCTION VB_UINT vb_busy_step(VB_UINT x) {
    return (x ^ (x >> 15)) * 0x2c1b3c6dU;
}

// The steps are written out, because an inner loop would count against lavapipe's limit on iterations.
VB_FUNCTION VB_UINT vb_busy_trip(VB_UINT x) {
    return vb_busy_step(vb_busy_step(vb_busy_step(vb_busy_step(x))));
}
