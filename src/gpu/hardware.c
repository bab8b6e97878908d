#include "gpu/hardware.h"

void vb_hardware_complete(struct vb_device_info *info) {
    struct vb_device_hardware *hardware = &info->hardware;
    if (!hardware->core_mhz)
        hardware->core_mhz = info->sensors.top_core_mhz;
    hardware->f32_limit = (double)(hardware->units * hardware->lanes) * 2 * hardware->core_mhz * 1e6;
}
