// NVIDIA's management library, which comes with its driver.
#pragma once

#include "sensors/source.h"

struct vb_nvml {
    void *library, *device;
    bool started;
};

// Opens the library `name`, and finds the device in it. Zero `nvml` first, and close it even if this fails.
bool vb_nvml_open(struct vb_nvml *nvml, const char *name, const struct vb_sensor_address *address,
                  struct vb_error *error);
void vb_nvml_close(struct vb_nvml *nvml);

// Returns whether the GPU is joined to the processor by NVLink-C2C, as in a GH200.
bool vb_nvml_has_c2c_link(const struct vb_nvml *nvml);

bool vb_nvml_read(const struct vb_nvml *nvml, enum vb_sensor sensor, double *value, struct vb_error *error);
