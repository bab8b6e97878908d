// One call of a run fails: the first that is made from a place where none has failed yet. So running again
// until none fails has each fail in turn. The places are remembered as files in the folder "sites".
//
//   VKBENCH_FAIL_WITH=N    the call returns the VkResult -N, and its name is written to the file "failed"
//   VKBENCH_FAIL_DEPTH=N   a place is so many frames of the program's stack
//
// Objects that are left when the layer is unloaded are printed, after LEAKED.
#pragma once

#include "layer/modules/fallible.h"
#include "under_layer.h"

#define LEAKED "test layer: leaked"
