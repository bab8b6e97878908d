// Made-up sysfs trees, in the folder "sys" of a scratch_test.
#pragma once

#include "scratch.h"
#include "sensors/sensors.h"

#include <unistd.h>

// The GPU is behind a root port and two more bridges, as on a card that has a switch of its own.
#define GPU "sys/devices/root_port/upstream/downstream/gpu"
#define HWMON "hwmon/hwmon12/"

static inline void put_bytes(const char *name, const void *bytes, size_t size) {
    struct vb_error error;
    const char *path = scratch_format(GPU "/%s", name);
    assert_ok(vb_file_make_parents(path, &error), error);
    // scratch_write waits for the disk, which is too slow for a counter that steps many times.
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

// Writes a file, whose name is relative to the GPU's folder.
static inline void put(const char *name, const char *text) {
    put_bytes(name, scratch_format("%s\n", text), strlen(text) + 1);
}

static inline void make_link(const char *path, const char *target) {
    struct vb_error error;
    assert_ok(vb_file_make_parents(path, &error), error);
    assert_int_equal(symlink(scratch_format("%s/%s", scratch_folder(), target), path), 0);
}

// Starts a tree, and returns the address of its GPU.
static inline struct vb_sensor_address plant(const char *driver, uint32_t vendor) {
    struct vb_error error;
    put("vendor", scratch_format("0x%04x", vendor));
    put(HWMON "name", driver);
    assert_ok(vb_file_make_parents(scratch_format("sys/drivers/%s/bind", driver), &error), error);
    make_link(GPU "/driver", scratch_format("sys/drivers/%s", driver));
    make_link("sys/bus/pci/devices/0000:00:00.0", GPU);
    make_link("sys/dev/char/226:128/device", GPU);
    setenv(VB_STAND_IN_SYSFS, "sys", 1);
    unsetenv(VB_STAND_IN_NVML);
    return (struct vb_sensor_address){vendor, .is_discrete = true, .pci_address = "0000:00:00.0"};
}
