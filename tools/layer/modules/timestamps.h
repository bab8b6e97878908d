// Faults of the device's clock. They assume lavapipe's tick of one nanosecond.
//
//   VKBENCH_TIMESTAMPS_NONE=1      no queue family has timestamps
//   VKBENCH_TIMESTAMPS_UNREADY=1   the queries never become available
//   VKBENCH_TIMESTAMPS_ZERO=1      they are all zero; with 2, only those around a dispatch
//   VKBENCH_TIMESTAMPS_REVERSE=N   every Nth pair is swapped
//   VKBENCH_TIMESTAMPS_WRAP=MS     36 bits are valid, and they wrap in every sample: half-way between its
//                                  timestamps, or MS after it began by reading the calibrated clock
//   VKBENCH_TIMESTAMPS_PERIOD=X    the period is reported X times too long. X may be nan
//
// Together with VKBENCH_DELAY_EXECUTE, the settings below make a device whose speed is known exactly. A
// sample is a dispatch between two timestamps, and samples are counted from 0.
//
//   VKBENCH_STEADY=1           a sample's timestamps span its delay alone, without the machine's noise
//   VKBENCH_SLOW_BY=X          the delay is X times as long,
//   VKBENCH_SLOW_FROM=N        from this sample on,
//   VKBENCH_SLOW_SPELL=N       and if this is set, only in every other spell of so many samples
#pragma once

#include "under_layer.h"
