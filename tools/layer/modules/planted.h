// A device whose time depends only on what is dispatched, so that a tuner's winner is known beforehand. The
// timestamps of a submit span exactly the sum of its costs, which are in milliseconds. The submit also takes
// at least that long, so that the host's clock does not contradict them.
//
//   VKBENCH_DISPATCH_COST   of each dispatch
//   VKBENCH_GROUP_COST      of each workgroup
//
// The settings below add noise like a busy machine's. Sizes are natural logarithms, so 0.02 is about 2 %.
//
//   VKBENCH_NOISE_SEED      turns the noise on. Give each side of `ab` its own
//   VKBENCH_NOISE_COUNTER   a file that counts the processes, so that each draws other noise from the seed
//   VKBENCH_NOISE_BIAS      the scale of a bias that lasts for a round. Half of its variance is the
//   process's,
//                           and half the command buffer's. It has Student's t with 3 degrees of freedom
//   VKBENCH_NOISE_JITTER    the standard deviation of each submit
//   VKBENCH_NOISE_BURSTS    the share of submits that are held up, by a factor with a Pareto tail of index 1,
//                           cut off at 30
//   VKBENCH_NOISE_STICKY    the chance that a submit is held up or not just as the one before was
#pragma once

#include "under_layer.h"
