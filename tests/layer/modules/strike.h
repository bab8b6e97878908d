// A driver that crashes or hangs. It prints STRUCK as it does.
//
//   VKBENCH_STRIKE_IN=PLACE     compile, submit (of a dispatch) or exit (in vkDestroyDevice)
//   VKBENCH_STRIKE_BY=WAY       crash, hang, or loss: from then on, submits return VK_ERROR_DEVICE_LOST
//   VKBENCH_STRIKE_AFTER=FILE   only once this file exists, as a checkpoint does after the first family
//   VKBENCH_STRIKE_TIMES=N      only so often, in all processes together. The file "strikes" counts them
#pragma once

#include "layer/under.h"

#define STRUCK "test layer: struck"
