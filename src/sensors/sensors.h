// The sensors of one device. Nothing here fails a run: a sensor that is missing, unreadable or absurd is
// dropped, and its reason is kept. docs/reference/sensors.md lists the sources and their units.
#pragma once

#include "result/sensors.h"
#include "sensors/nvml.h"
#include "sensors/sysfs.h"

// For tests, these variables name a library to use as NVML, and a folder to use as /sys. With either, no real
// sensor is read, and the result is marked.
#define VB_STAND_IN_NVML "VKBENCH_STAND_IN_NVML"
#define VB_STAND_IN_SYSFS "VKBENCH_STAND_IN_SYSFS"

// A zeroed struct has no sensors.
struct vb_sensors {
    struct vb_nvml nvml;
    struct vb_sysfs sysfs;
    bool has_link;
    bool dropped[VB_SENSOR_COUNT];
    char reasons[VB_SENSOR_COUNT][200]; // why each was dropped
    struct vb_device_sensors facts;     // for the result
};

// Finds the device's sensors, and reads those that never change.
void vb_sensors_open(struct vb_sensors *sensors, const struct vb_sensor_address *address);
void vb_sensors_close(struct vb_sensors *sensors);

static inline bool vb_sensors_exist(const struct vb_sensors *sensors) {
    return sensors->facts.source[0];
}

// Returns false if the sensor gives no credible value. It is then never read again.
bool vb_sensors_read(struct vb_sensors *sensors, enum vb_sensor sensor, double *value);

// Drops a sensor whose values are credible one by one, but not together.
void vb_sensors_drop(struct vb_sensors *sensors, enum vb_sensor sensor, const char *reason);

// Updates the PCIe link in `facts`. Call it only while the device is busy, since an idle link slows down.
void vb_sensors_read_link(struct vb_sensors *sensors);

// Returns why neither the energy counter nor the power can be read, or NULL if one of them can.
const char *vb_sensors_why_no_energy(struct vb_sensors *sensors);

// Adds a line to `notes` for each entry of facts->missing that is not in `*reported` yet, and for a stand-in.
void vb_sensors_report(const struct vb_device_sensors *facts, uint32_t *reported, struct vb_text *notes);
