// A device's folder in Linux's sysfs. sysfs.c finds it and reads its files, pcie.c knows those of the link,
// and amdgpu.c and intel.c know those of each kernel driver.
#pragma once

#include "base/file.h"
#include "sensors/source.h"

enum vb_kernel_driver { VB_KERNEL_OTHER, VB_KERNEL_AMDGPU, VB_KERNEL_I915, VB_KERNEL_XE };

struct vb_sysfs {
    char device[VB_PATH_SIZE]; // empty if it was not found
    uint32_t vendor;
    enum vb_kernel_driver driver;
    char driver_name[16];
    // These folders are relative to the device's. Each is a name that does not exist if there is none.
    char hwmon[64], card[64];
};

// Finds the device under `root`, which is normally "/sys".
bool vb_sysfs_open(struct vb_sysfs *sysfs, const char *root, const struct vb_sensor_address *address,
                   struct vb_error *error);

// The contents of a file, with a zero byte after them. A longer file is cut.
struct vb_sysfs_file {
    char bytes[1024];
    size_t size;
};

// In these, `folder` is relative to the device's. A message names only the file, so that a result never
// holds a path.
bool vb_sysfs_has(const struct vb_sysfs *sysfs, const char *folder, const char *name);
bool vb_sysfs_file(const struct vb_sysfs *sysfs, const char *folder, const char *name,
                   struct vb_sysfs_file *file, struct vb_error *error);

// Reads a whole number, and divides it by `per_unit`.
bool vb_sysfs_number(const struct vb_sysfs *sysfs, const char *folder, const char *name, double per_unit,
                     double *value, struct vb_error *error);

// Reads a number from hwmon, out of the file `name`, or else out of `other` if that fails or holds 0.
bool vb_sysfs_either(const struct vb_sysfs *sysfs, const char *name, const char *other, double per_unit,
                     double *value, struct vb_error *error);

bool vb_pcie_read(const struct vb_sysfs *sysfs, enum vb_sensor sensor, double *value, struct vb_error *error);
bool vb_amdgpu_read(const struct vb_sysfs *sysfs, enum vb_sensor sensor, double *value,
                    struct vb_error *error);
bool vb_intel_read(const struct vb_sysfs *sysfs, enum vb_sensor sensor, double *value,
                   struct vb_error *error);
