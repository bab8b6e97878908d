// What the sources of readings, NVML and sysfs, have in common. They only ever read.
#pragma once

#include "base/error.h"

// Each value is in the unit that its name gives.
enum vb_sensor {
    VB_SENSOR_CORE_MHZ,
    VB_SENSOR_MEMORY_MHZ,
    VB_SENSOR_CELSIUS,
    VB_SENSOR_THROTTLED, // a mask of enum vb_throttle
    VB_SENSOR_WATTS,
    VB_SENSOR_JOULES, // a counter that only rises
    VB_SENSOR_TOP_CORE_MHZ,
    VB_SENSOR_TOP_MEMORY_MHZ,
    VB_SENSOR_LIMIT_WATTS,
    VB_SENSOR_CORES,
    VB_SENSOR_BUS_BITS,
    VB_SENSOR_PCIE_WIDTH,
    VB_SENSOR_PCIE_GENERATION,
    VB_SENSOR_PCIE_MAX_WIDTH,
    VB_SENSOR_PCIE_MAX_GENERATION,
    VB_SENSOR_COUNT
};

enum vb_throttle {
    VB_THROTTLE_POWER = 1,
    VB_THROTTLE_TEMPERATURE = 2,
    VB_THROTTLE_CURRENT = 4,
    VB_THROTTLE_SLOWDOWN = 8,
    VB_THROTTLE_OTHER = 16,
};

// What Vulkan says about a device, by which its sensors are found.
struct vb_sensor_address {
    uint32_t vendor;
    bool is_software, is_discrete;
    char uuid[40];        // in the form 8-4-4-4-12
    char pci_address[16]; // such as "0000:03:00.0"; may be empty
    bool has_drm_node;
    uint32_t drm_major, drm_minor;
};
