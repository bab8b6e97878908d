// Reading the sensors for a case. None of this runs while anything is being timed.
#pragma once

#include "harness/kernel.h"
#include "sensors/conditions.h"

// Finds the sensors of a physical device. Close them with vb_sensors_close.
void vb_sensing_open(struct vb_sensors *sensors, const struct vb_physical *physical);

// Copies what the sensors say into a device's description, and works out the limits that depend on it.
// Returns false if memory ran out.
bool vb_sensing_describe(const struct vb_sensors *sensors, struct vb_device_info *device);

// Reads the sensors during an untimed submit of the kernel, since a device can drop its clock as soon as it
// is idle. The kernel's outputs are overwritten.
bool vb_sense_under_load(struct vb_kernel *kernel, struct vb_condition_log *log, struct vb_error *error);

// For --energy, this rests the device and measures its idle power. Call it before any case has run.
void vb_sense_idle_power(struct vb_context *context);

// For --energy, this holds the kernel and gives the record its energy, or else the reason why it has none.
// `kernel` is NULL for a host benchmark. The kernel's outputs are overwritten.
bool vb_sense_energy(struct vb_kernel *kernel, struct vb_record *record, struct vb_error *error);
