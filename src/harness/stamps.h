// Timestamp arithmetic.
#pragma once

#include "base/common.h"

struct vb_stamp_format {
    uint32_t bits; // that are valid: 0, or 36 to 64
    double period; // nanoseconds a tick
};

// The time between two stamps, across a wrap too. False if they cannot be true: one is zero, they are
// equal, or they span more than the `host_ns` that passed around them, which is how a reversal looks.
bool vb_stamps_elapsed(struct vb_stamp_format format, uint64_t start, uint64_t end, double host_ns,
                       double *ns);
