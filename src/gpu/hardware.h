// The most that a device's hardware could do, worked out from its units, lanes, clocks and memory bus.
// docs/reference/hardware-limits.md has the arithmetic.
#pragma once

#include "base/drm.h"
#include "result/device.h"

// Fills `info->hardware` with what Vulkan and the kernel driver say. The rest of `info` must be filled.
// `fma_rate` is that of VK_ARM_shader_core_properties, or 0.
void vb_hardware_describe(struct vb_device_info *info, const struct vb_drm_chip *chip, uint32_t fma_rate);

// Works out the limits in `info->hardware`, or says there why one is unknown. vb_hardware_describe calls it,
// and it must be called again once `info->sensors` has been filled.
void vb_hardware_complete(struct vb_device_info *info);
