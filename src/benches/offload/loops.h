// The plain C loops that the device is compared with. They use no threads, intrinsics, tiling or library.
#pragma once

#include "base/common.h"

// Does the first `steps` of the n steps of its outer loop. Fewer than n serve only to predict the time.
typedef void vb_loop(const float *restrict a, const float *restrict b, float *restrict c, size_t n,
                     size_t steps);

vb_loop vb_loop_add;    // a step is an element
vb_loop vb_loop_matmul; // a step is a row of the n x n product
