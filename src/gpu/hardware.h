// The most that a device's hardware could do, worked out from its units, lanes, clocks and memory bus.
// docs/reference/hardware-limits.md has the arithmetic.
#pragma once

#include "result/device.h"

// Works out the limits in `info->hardware`, or says there why one is unknown. Call it once
// vb_describe_device has filled `info`, and again whenever `info->sensors` has been filled.
void vb_hardware_complete(struct vb_device_info *info);
