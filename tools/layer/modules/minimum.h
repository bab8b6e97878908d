// A device that offers little.
//
//   VKBENCH_MINIMUM_LIMITS=1    Vulkan 1.1, its minimum limits, and nothing optional but the driver's name.
//                               The validation layer, above this one, holds a program to them
//   VKBENCH_MINIMUM_HOST=KIND   device memory cannot be mapped, and host memory is "cached", "uncached", or
//                               "noncoherent": then a write needs a flush, and a read an invalidation
//   VKBENCH_MINIMUM_HEAP=MIB    with that, the size of device memory. An allocation beyond it fails
//   VKBENCH_MINIMUM_BAR=MIB     with that, a third type of memory, in a heap of this size. It is
//   device-local,
//                               and the host can map it
#pragma once

#include "under_layer.h"
