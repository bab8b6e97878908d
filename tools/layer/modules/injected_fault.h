// A driver that crashes or hangs. It prints FAULT_INJECTED as it does.
//
//   VKBENCH_FAULT_IN=PLACE     compile, submit (of a dispatch) or exit (in vkDestroyDevice)
//   VKBENCH_FAULT_BY=WAY       crash, hang, or loss: from then on, submits return VK_ERROR_DEVICE_LOST
//   VKBENCH_FAULT_AFTER=FILE   only once this file exists, as a checkpoint does after the first family
//   VKBENCH_FAULT_TIMES=N      only so often, in all processes together. The file "faults" counts them
#pragma once

#include "under_layer.h"

#define FAULT_INJECTED "test layer: injected a fault"
