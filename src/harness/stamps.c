#include "harness/stamps.h"

bool vb_stamps_elapsed(struct vb_stamp_format format, uint64_t start, uint64_t end, double host_ns,
                       double *ns) {
    uint64_t mask = format.bits < 64 ? (UINT64_C(1) << format.bits) - 1 : UINT64_MAX;
    *ns = (double)((end - start) & mask) * format.period;
    // The slack is for two clocks that differ a little in rate. A period that is NaN fails both tests.
    return (start & mask) && (end & mask) && *ns > 0 && *ns <= host_ns * 1.01;
}
