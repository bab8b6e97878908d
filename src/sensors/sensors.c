#include "sensors/sensors.h"

#include "base/library.h"

#include <stdlib.h>

enum { NVIDIA = 0x10de };

// These follow the sensors in the table below, and in a mask of what has been reported.
enum { ENERGY = VB_SENSOR_COUNT, ALL, STAND_IN };

// A clock may read 0 while the device sleeps.
static const struct sensor_kind {
    const char *key; // in `missing`; NULL if the sensor's loss matters only together with another's
    const char *words;
    double least, most;
    const char *unit;
} kinds[] = {
    [VB_SENSOR_CORE_MHZ] = {"core_mhz", "the core clock", 0, 10000, " MHz"},
    [VB_SENSOR_MEMORY_MHZ] = {"memory_mhz", "the memory clock", 0, 50000, " MHz"},
    [VB_SENSOR_CELSIUS] = {"celsius", "the temperature", -60, 150, " C"},
    [VB_SENSOR_THROTTLED] = {"throttled", "the throttle reasons", 0, 2 * VB_THROTTLE_OTHER - 1, ""},
    [VB_SENSOR_WATTS] = {NULL, NULL, 0, 5000, " W"},
    [VB_SENSOR_JOULES] = {NULL, NULL, 0, 1e12, " J"},
    [VB_SENSOR_TOP_CORE_MHZ] = {"top_core_mhz", "the top core clock", 50, 10000, " MHz"},
    [VB_SENSOR_TOP_MEMORY_MHZ] = {"top_memory_mhz", "the top memory clock", 50, 50000, " MHz"},
    [VB_SENSOR_LIMIT_WATTS] = {"power_limit_watts", "the power limit", 0, 5000, " W"},
    [VB_SENSOR_CORES] = {"cores", "the number of cores", 1, 1e6, " cores"},
    [VB_SENSOR_BUS_BITS] = {"bus_bits", "the memory bus's width", 16, 65536, " bits"},
    [VB_SENSOR_PCIE_WIDTH] = {"pcie_width", "the PCIe width", 1, 32, " lanes"},
    [VB_SENSOR_PCIE_GENERATION] = {"pcie_generation", "the PCIe generation", 1, 8, ""},
    [VB_SENSOR_PCIE_MAX_WIDTH] = {"pcie_max_width", "the top PCIe width", 1, 32, " lanes"},
    [VB_SENSOR_PCIE_MAX_GENERATION] = {"pcie_max_generation", "the top PCIe generation", 1, 8, ""},
    [ENERGY] = {"energy", "energy"},
    [ALL] = {"all", "the sensors"},
};

void vb_sensors_drop(struct vb_sensors *sensors, enum vb_sensor sensor, const char *reason) {
    sensors->dropped[sensor] = true;
    VB_COPY(sensors->reasons[sensor], reason);
    if (kinds[sensor].key)
        vb_values_set_text(&sensors->facts.missing, kinds[sensor].key, reason);
}

static bool read_source(const struct vb_sensors *sensors, enum vb_sensor sensor, double *value,
                        struct vb_error *error) {
    // sysfs is preferred for the link, because NVML's top width is already limited to the slot's.
    if (sensor >= VB_SENSOR_PCIE_WIDTH && sensors->sysfs.device[0]) {
        bool ok = vb_pcie_read(&sensors->sysfs, sensor, value, error);
        if (ok || !sensors->nvml.started)
            return ok;
    }
    if (sensors->nvml.started)
        return vb_nvml_read(&sensors->nvml, sensor, value, error);
    if (sensors->sysfs.driver == VB_KERNEL_AMDGPU)
        return vb_amdgpu_read(&sensors->sysfs, sensor, value, error);
    return vb_intel_read(&sensors->sysfs, sensor, value, error);
}

bool vb_sensors_read(struct vb_sensors *sensors, enum vb_sensor sensor, double *value) {
    if (!vb_sensors_exist(sensors) || sensors->dropped[sensor])
        return false;
    const struct sensor_kind *kind = &kinds[sensor];
    struct vb_error error;
    if (read_source(sensors, sensor, value, &error)) {
        if (*value >= kind->least && *value <= kind->most)
            return true;
        vb_error_set(&error, VB_ERR_DRIVER, "the sensor gave %g%s, which is absurd", *value, kind->unit);
    }
    vb_sensors_drop(sensors, sensor, error.message);
    return false;
}

static double read_or_zero(struct vb_sensors *sensors, enum vb_sensor sensor) {
    double value;
    return vb_sensors_read(sensors, sensor, &value) ? value : 0;
}

static void read_facts(struct vb_sensors *sensors) {
    struct vb_device_sensors *facts = &sensors->facts;
    facts->top_core_mhz = read_or_zero(sensors, VB_SENSOR_TOP_CORE_MHZ);
    facts->power_limit_watts = read_or_zero(sensors, VB_SENSOR_LIMIT_WATTS);
    if (sensors->nvml.started || sensors->sysfs.driver == VB_KERNEL_AMDGPU)
        facts->top_memory_mhz = read_or_zero(sensors, VB_SENSOR_TOP_MEMORY_MHZ);
    if (sensors->nvml.started) {
        facts->cores = (uint64_t)read_or_zero(sensors, VB_SENSOR_CORES);
        facts->bus_bits = (uint64_t)read_or_zero(sensors, VB_SENSOR_BUS_BITS);
    }
    if (sensors->has_link) {
        facts->pcie_max_width = (uint64_t)read_or_zero(sensors, VB_SENSOR_PCIE_MAX_WIDTH);
        facts->pcie_max_generation = (uint64_t)read_or_zero(sensors, VB_SENSOR_PCIE_MAX_GENERATION);
    }
    // These are tried now, so that a run says at its start what it will lack.
    for (int sensor = VB_SENSOR_CORE_MHZ; sensor <= VB_SENSOR_THROTTLED; sensor++)
        read_or_zero(sensors, (enum vb_sensor)sensor);
}

// Opens NVML from `library`, or else uses sysfs at `root`. Either may be NULL.
static bool open_source(struct vb_sensors *sensors, const char *library, const char *root,
                        const struct vb_sensor_address *address, struct vb_error *error) {
    bool in_sysfs = root && vb_sysfs_open(&sensors->sysfs, root, address, error);
    if (library) {
        if (!vb_nvml_open(&sensors->nvml, library, address, error))
            return false;
        VB_COPY(sensors->facts.source, "nvml");
        // Such a GPU has a PCIe link too, but its copies do not use it, so that link is no limit on them.
        if (vb_nvml_has_c2c_link(&sensors->nvml))
            sensors->has_link = false;
        return true;
    }
    if (!in_sysfs)
        return false;
    if (sensors->sysfs.driver == VB_KERNEL_OTHER)
        return vb_fail(error, VB_ERR_DRIVER, "vkbench does not know those of the kernel driver \"%s\"",
                       sensors->sysfs.driver_name);
    VB_COPY(sensors->facts.source, sensors->sysfs.driver_name);
    return true;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

void vb_sensors_open(struct vb_sensors *sensors, const struct vb_sensor_address *address) {
    *sensors = (struct vb_sensors){.has_link = address->is_discrete};
    const char *library = variable(VB_STAND_IN_NVML), *root = variable(VB_STAND_IN_SYSFS);
    struct vb_sensor_address sought = *address;
    sensors->facts.stand_in = library || root;
    if (!sensors->facts.stand_in) {
        if (address->is_software)
            return;
        library = address->vendor == NVIDIA ? VB_NVML_LIBRARY : NULL;
        root = "/sys";
    } else if (address->is_software) {
        // A software device has no address, so a stand-in finds it at a fixed one.
        VB_COPY(sought.pci_address, "0000:00:00.0");
        sensors->has_link = true;
    }
    struct vb_error error = {0};
    if (open_source(sensors, library, root, &sought, &error)) {
        read_facts(sensors);
        return;
    }
    vb_nvml_close(&sensors->nvml);
    vb_values_set_text(&sensors->facts.missing, kinds[ALL].key, error.message);
}

void vb_sensors_close(struct vb_sensors *sensors) {
    vb_nvml_close(&sensors->nvml);
    vb_device_sensors_free(&sensors->facts);
}

void vb_sensors_read_link(struct vb_sensors *sensors) {
    struct vb_device_sensors *facts = &sensors->facts;
    if (!sensors->has_link)
        return;
    uint64_t width = (uint64_t)read_or_zero(sensors, VB_SENSOR_PCIE_WIDTH);
    uint64_t generation = (uint64_t)read_or_zero(sensors, VB_SENSOR_PCIE_GENERATION);
    facts->pcie_width = VB_MAX(facts->pcie_width, width);
    facts->pcie_generation = VB_MAX(facts->pcie_generation, generation);
}

const char *vb_sensors_why_no_energy(struct vb_sensors *sensors) {
    double value;
    if (vb_sensors_read(sensors, VB_SENSOR_JOULES, &value) ||
        vb_sensors_read(sensors, VB_SENSOR_WATTS, &value))
        return NULL;
    struct vb_phrase reason = vb_phrase("this device has no sensors");
    if (vb_sensors_exist(sensors))
        reason = vb_phrase("there is no energy counter (%s) and no power reading (%s)",
                           sensors->reasons[VB_SENSOR_JOULES], sensors->reasons[VB_SENSOR_WATTS]);
    if (!vb_values_set_text(&sensors->facts.missing, kinds[ENERGY].key, reason.text))
        return "this device has no sensor for it";
    return vb_values_text(&sensors->facts.missing, kinds[ENERGY].key);
}

void vb_sensors_report(const struct vb_device_sensors *facts, uint32_t *reported, struct vb_text *notes) {
    if (facts->stand_in && !(*reported & 1U << STAND_IN)) {
        vb_text_add(notes, "the sensors are made up, because %s or %s is set\n", VB_STAND_IN_NVML,
                    VB_STAND_IN_SYSFS);
        *reported |= 1U << STAND_IN;
    }
    for (size_t i = 0; i < VB_COUNT(kinds); i++) {
        const char *reason = kinds[i].key ? vb_values_text(&facts->missing, kinds[i].key) : NULL;
        if (reason && !(*reported & 1U << i)) {
            vb_text_add(notes, "%s cannot be read: %s\n", kinds[i].words, reason);
            *reported |= 1U << i;
        }
    }
}
