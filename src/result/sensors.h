// What a device's sensors said. The members are named as their keys in the file are, and zero is unknown.
#pragma once

#include "result/values.h"

// What is read once, when the device is opened.
struct vb_device_sensors {
    char source[16]; // such as "nvml" or "amdgpu"; empty if the device has no sensors
    bool stand_in;   // the sensors were made up for a test
    double top_core_mhz, top_memory_mhz, power_limit_watts;
    uint64_t cores, bus_bits; // as NVML gives them
    // The first and third are the best that were seen under load. The others are the most that the card can
    // do.
    uint64_t pcie_width, pcie_max_width, pcie_generation, pcie_max_generation;
    struct vb_values missing; // for each sensor that is missing, unreadable or absurd, the reason
};

// Takes from `later` what a run finds out as it goes: the link under load, and sensors that have failed.
// Returns false if memory ran out.
bool vb_device_sensors_update(struct vb_device_sensors *sensors, const struct vb_device_sensors *later);
void vb_device_sensors_free(struct vb_device_sensors *sensors);

// What one case ran at.
struct vb_conditions {
    double core_mhz, memory_mhz, celsius;
    char throttled[128]; // the reasons, in words; empty if the card was not throttled
};

// What --energy measured for one case.
struct vb_energy {
    double watts, idle_watts;
    double work_per_joule; // in the case's unit of work
    double spread;         // of the watts, as a fraction
    double held_ns;        // for how long the case was held
};
