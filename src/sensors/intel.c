// The files of the i915 and xe kernel drivers. They give clocks in MHz, and their hwmon counts microwatts,
// microjoules and thousandths of a degree. On xe, channel 1 is the card and channel 2 is the chip's package.
#include "sensors/sysfs.h"

#define XE_CLOCKS "tile0/gt0/freq0"

static bool read_clock(const struct vb_sysfs *sysfs, bool top, double *mhz, struct vb_error *error) {
    if (sysfs->driver == VB_KERNEL_XE)
        return vb_sysfs_number(sysfs, XE_CLOCKS, top ? "rp0_freq" : "act_freq", 1, mhz, error);
    const char *name = top ? "gt/gt0/rps_RP0_freq_mhz" : "gt/gt0/rps_act_freq_mhz";
    if (!vb_sysfs_has(sysfs, sysfs->card, name))
        name = top ? "gt_RP0_freq_mhz" : "gt_act_freq_mhz";
    return vb_sysfs_number(sysfs, sysfs->card, name, 1, mhz, error);
}

static bool read_flag(const struct vb_sysfs *sysfs, const char *reason, double *flag,
                      struct vb_error *error) {
    if (sysfs->driver == VB_KERNEL_I915)
        return vb_sysfs_number(sysfs, sysfs->card, vb_phrase("gt/gt0/throttle_reason_%s", reason).text, 1,
                               flag, error);
    const char *prefix = strcmp(reason, "status") ? "reason_" : "";
    return vb_sysfs_number(sysfs, XE_CLOCKS, vb_phrase("throttle/%s%s", prefix, reason).text, 1, flag, error);
}

static bool read_throttling(const struct vb_sysfs *sysfs, double *value, struct vb_error *error) {
    static const struct {
        const char *name;
        unsigned bit;
    } reasons[] = {
        {"pl1", VB_THROTTLE_POWER},           {"pl2", VB_THROTTLE_POWER},
        {"pl4", VB_THROTTLE_CURRENT},         {"vr_tdc", VB_THROTTLE_CURRENT},
        {"thermal", VB_THROTTLE_TEMPERATURE}, {"prochot", VB_THROTTLE_TEMPERATURE},
        {"ratl", VB_THROTTLE_TEMPERATURE},    {"vr_thermalert", VB_THROTTLE_TEMPERATURE},
    };
    if (!read_flag(sysfs, "status", value, error))
        return false;
    if (*value == 0)
        return true;
    if (*value != 1)
        return vb_fail(error, VB_ERR_FILE, "the throttle status in sysfs is neither 0 nor 1");
    unsigned mask = 0;
    for (size_t i = 0; i < VB_COUNT(reasons); i++) {
        double flag;
        struct vb_error ignored; // the reasons that a chip has vary
        if (read_flag(sysfs, reasons[i].name, &flag, &ignored) && flag == 1)
            mask |= reasons[i].bit;
    }
    *value = mask ? mask : VB_THROTTLE_OTHER;
    return true;
}

bool vb_intel_read(const struct vb_sysfs *sysfs, enum vb_sensor sensor, double *value,
                   struct vb_error *error) {
    switch (sensor) {
    case VB_SENSOR_CORE_MHZ:
    case VB_SENSOR_TOP_CORE_MHZ:
        return read_clock(sysfs, sensor == VB_SENSOR_TOP_CORE_MHZ, value, error);
    case VB_SENSOR_CELSIUS:
        return vb_sysfs_either(sysfs, "temp1_input", "temp2_input", 1e3, value, error);
    case VB_SENSOR_THROTTLED:
        return read_throttling(sysfs, value, error);
    case VB_SENSOR_JOULES: {
        // A counter must come from the same file every time.
        bool has_card = vb_sysfs_has(sysfs, sysfs->hwmon, "energy1_input");
        bool use_package = !has_card && vb_sysfs_has(sysfs, sysfs->hwmon, "energy2_input");
        return vb_sysfs_number(sysfs, sysfs->hwmon, use_package ? "energy2_input" : "energy1_input", 1e6,
                               value, error);
    }
    case VB_SENSOR_LIMIT_WATTS:
        return vb_sysfs_either(sysfs, "power1_max", "power2_max", 1e6, value, error);
    default:
        return vb_fail(error, VB_ERR_FILE, "%s has no such sensor", sysfs->driver_name);
    }
}
