// The files of the amdgpu kernel driver. Its hwmon counts hertz, microwatts and thousandths of a degree.
#include "sensors/sysfs.h"

#include <stdlib.h>

// The file has a line such as "2: 2526Mhz *" for each level.
static bool read_top_level(const struct vb_sysfs *sysfs, const char *name, double *mhz,
                           struct vb_error *error) {
    struct vb_sysfs_file file;
    if (!vb_sysfs_file(sysfs, ".", name, &file, error))
        return false;
    *mhz = 0;
    for (const char *colon = strchr(file.bytes, ':'); colon; colon = strchr(colon + 1, ':')) {
        double level = (double)strtol(colon + 1, NULL, 10);
        *mhz = VB_MAX(*mhz, level);
    }
    return *mhz > 0 || vb_fail(error, VB_ERR_FILE, "%s in sysfs lists no clock", name);
}

static bool read_watts(const struct vb_sysfs *sysfs, double *watts, struct vb_error *error) {
    return vb_sysfs_either(sysfs, "power1_average", "power1_input", 1e6, watts, error);
}

static bool is_far_below_power_limit(const struct vb_sysfs *sysfs) {
    double watts, limit;
    struct vb_error ignored;
    if (!vb_sysfs_number(sysfs, sysfs->hwmon, "power1_cap", 1e6, &limit, &ignored))
        return false;
    return read_watts(sysfs, &watts, &ignored) && watts < 0.8 * limit;
}

// Returns where this version of gpu_metrics has indep_throttle_status, or 0 if it has none. That is the only
// field whose bits mean the same on every chip.
static size_t throttle_offset(unsigned format, unsigned content) {
    if (format == 1 && content == 3)
        return 112;
    return format == 2 && content >= 2 && content <= 4 ? 120 : 0;
}

// gpu_metrics is a struct in the host's byte order. Its third and fourth bytes are its version.
static bool read_throttling(const struct vb_sysfs *sysfs, double *value, struct vb_error *error) {
    enum { HOTSPOT_OFFSET = 6, HOTSPOT_BIT = 36, HOT_CELSIUS = 95 };
    struct vb_sysfs_file file;
    if (!vb_sysfs_file(sysfs, ".", "gpu_metrics", &file, error))
        return false;
    if (file.size < 4)
        return vb_fail(error, VB_ERR_FILE, "gpu_metrics in sysfs is cut short");
    unsigned format = (unsigned char)file.bytes[2], content = (unsigned char)file.bytes[3];
    size_t offset = throttle_offset(format, content);
    if (!offset)
        return vb_fail(error, VB_ERR_FILE, "vkbench cannot read them from version %u.%u of gpu_metrics",
                       format, content);
    uint64_t status;
    if (file.size < offset + sizeof status)
        return vb_fail(error, VB_ERR_FILE, "gpu_metrics in sysfs is cut short");
    memcpy(&status, file.bytes + offset, sizeof status);
    if (status == UINT64_MAX)
        return vb_fail(error, VB_ERR_FILE, "this chip leaves them out of gpu_metrics");
    // Some cards set the bits for the hotspot and for power even while idle, so those need other evidence.
    uint16_t hotspot;
    memcpy(&hotspot, file.bytes + HOTSPOT_OFFSET, sizeof hotspot);
    if (format == 1 && hotspot < HOT_CELSIUS)
        status &= ~(UINT64_C(1) << HOTSPOT_BIT);
    // Bits 0 to 15 are for power, 16 to 31 for current, and 32 to 55 for temperatures.
    unsigned mask = 0;
    if ((status & 0xffff) && !is_far_below_power_limit(sysfs))
        mask |= VB_THROTTLE_POWER;
    if (status >> 16 & 0xffff)
        mask |= VB_THROTTLE_CURRENT;
    if (status >> 32 & 0xffffff)
        mask |= VB_THROTTLE_TEMPERATURE;
    if (status >> 56)
        mask |= VB_THROTTLE_OTHER;
    *value = mask;
    return true;
}

bool vb_amdgpu_read(const struct vb_sysfs *sysfs, enum vb_sensor sensor, double *value,
                    struct vb_error *error) {
    switch (sensor) {
    case VB_SENSOR_CORE_MHZ:
        return vb_sysfs_number(sysfs, sysfs->hwmon, "freq1_input", 1e6, value, error);
    case VB_SENSOR_MEMORY_MHZ:
        return vb_sysfs_number(sysfs, sysfs->hwmon, "freq2_input", 1e6, value, error);
    case VB_SENSOR_CELSIUS:
        return vb_sysfs_either(sysfs, "temp1_input", "temp2_input", 1e3, value, error);
    case VB_SENSOR_THROTTLED:
        return read_throttling(sysfs, value, error);
    case VB_SENSOR_WATTS:
        return read_watts(sysfs, value, error);
    case VB_SENSOR_JOULES:
        return vb_sysfs_number(sysfs, sysfs->hwmon, "energy1_input", 1e6, value, error);
    case VB_SENSOR_TOP_CORE_MHZ:
        return read_top_level(sysfs, "pp_dpm_sclk", value, error);
    case VB_SENSOR_TOP_MEMORY_MHZ:
        return read_top_level(sysfs, "pp_dpm_mclk", value, error);
    case VB_SENSOR_LIMIT_WATTS:
        return vb_sysfs_number(sysfs, sysfs->hwmon, "power1_cap", 1e6, value, error);
    default:
        return vb_fail(error, VB_ERR_FILE, "amdgpu has no such sensor");
    }
}
