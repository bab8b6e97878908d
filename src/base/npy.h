// Reads and writes NumPy's .npy files.
#pragma once

#include "base/scalar.h"

enum { VB_MAX_DIMENSIONS = 8 };

// The lengths of an array's dimensions. The last one varies fastest in memory.
struct vb_shape {
    uint64_t lengths[VB_MAX_DIMENSIONS];
    uint32_t count;
};
