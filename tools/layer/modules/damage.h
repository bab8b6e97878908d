// Damage to an output, after the device has written it.
//
//   VKBENCH_DAMAGE_TALLY=FILE   gains a byte for each submit that holds a dispatch
//   VKBENCH_DAMAGE_AFTER=N      once the Nth of those has run, the storage buffer that was last put in a
//                               descriptor set is overwritten: its first 256 bytes, or all of a shorter range
#pragma once

#include "under_layer.h"
