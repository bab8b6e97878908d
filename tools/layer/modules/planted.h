// A device whose time depends only on what is dispatched, so that a tuner's winner is known beforehand. The
// timestamps of a submit span exactly the sum of its costs, which are in milliseconds. The submit also takes
// at least that long, so that the host's clock does not contradict them.
//
//   VKBENCH_DISPATCH_COST   of each dispatch
//   VKBENCH_GROUP_COST      of each workgroup
#pragma once

#include "under_layer.h"
