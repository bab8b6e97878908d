#include "sensors/nvml.h"

#include "base/library.h"
#include "base/text.h"

// The types of NVML's functions. Each returns 0 on success.
typedef int nvml_plain(void);
typedef int nvml_find(const char *key, void **device);
typedef int nvml_get(void *device, unsigned *value);
typedef int nvml_get_one_of(void *device, int which, unsigned *value);
typedef int nvml_get_wide(void *device, unsigned long long *value);
typedef const char *nvml_describe(int status);

enum { GRAPHICS_CLOCK = 0, MEMORY_CLOCK = 2, DIE_TEMPERATURE = 0 };

enum nvml_form { GET, GET_ONE_OF, GET_WIDE };

static const struct nvml_query {
    const char *function;
    enum nvml_form form;
    int which;       // the clock or the thermometer, for GET_ONE_OF
    double per_unit; // how many of NVML's units make one of ours: it counts milliwatts and millijoules
    const char *older_function;
} queries[VB_SENSOR_COUNT] = {
    [VB_SENSOR_CORE_MHZ] = {"nvmlDeviceGetClockInfo", GET_ONE_OF, GRAPHICS_CLOCK, 1},
    [VB_SENSOR_MEMORY_MHZ] = {"nvmlDeviceGetClockInfo", GET_ONE_OF, MEMORY_CLOCK, 1},
    [VB_SENSOR_CELSIUS] = {"nvmlDeviceGetTemperature", GET_ONE_OF, DIE_TEMPERATURE, 1},
    [VB_SENSOR_THROTTLED] = {"nvmlDeviceGetCurrentClocksEventReasons", GET_WIDE, .per_unit = 1,
                             .older_function = "nvmlDeviceGetCurrentClocksThrottleReasons"},
    [VB_SENSOR_WATTS] = {"nvmlDeviceGetPowerUsage", GET, .per_unit = 1000},
    [VB_SENSOR_JOULES] = {"nvmlDeviceGetTotalEnergyConsumption", GET_WIDE, .per_unit = 1000},
    [VB_SENSOR_TOP_CORE_MHZ] = {"nvmlDeviceGetMaxClockInfo", GET_ONE_OF, GRAPHICS_CLOCK, 1},
    [VB_SENSOR_TOP_MEMORY_MHZ] = {"nvmlDeviceGetMaxClockInfo", GET_ONE_OF, MEMORY_CLOCK, 1},
    [VB_SENSOR_LIMIT_WATTS] = {"nvmlDeviceGetEnforcedPowerLimit", GET, .per_unit = 1000},
    [VB_SENSOR_CORES] = {"nvmlDeviceGetNumGpuCores", GET, .per_unit = 1},
    [VB_SENSOR_BUS_BITS] = {"nvmlDeviceGetMemoryBusWidth", GET, .per_unit = 1},
    [VB_SENSOR_PCIE_WIDTH] = {"nvmlDeviceGetCurrPcieLinkWidth", GET, .per_unit = 1},
    [VB_SENSOR_PCIE_GENERATION] = {"nvmlDeviceGetCurrPcieLinkGeneration", GET, .per_unit = 1},
    [VB_SENSOR_PCIE_MAX_WIDTH] = {"nvmlDeviceGetMaxPcieLinkWidth", GET, .per_unit = 1},
    [VB_SENSOR_PCIE_MAX_GENERATION] = {"nvmlDeviceGetMaxPcieLinkGeneration", GET, .per_unit = 1},
};

static bool check(const struct vb_nvml *nvml, int status, const char *what, struct vb_error *error) {
    if (!status)
        return true;
    nvml_describe *describe = (nvml_describe *)vb_library_function(nvml->library, "nvmlErrorString");
    const char *text = describe ? describe(status) : NULL;
    return vb_fail(error, VB_ERR_DRIVER, "%s: %s (error %d)", what, text ? text : "failed", status);
}

static bool find_device(struct vb_nvml *nvml, const char *function, const char *key) {
    nvml_find *find = (nvml_find *)vb_library_function(nvml->library, function);
    return find && key[0] && !find(key, &nvml->device);
}

bool vb_nvml_open(struct vb_nvml *nvml, const char *name, const struct vb_sensor_address *address,
                  struct vb_error *error) {
    nvml->library = vb_library_open(name, error);
    if (!nvml->library)
        return vb_fail_in(error, "NVML cannot be loaded");
    nvml_plain *start = (nvml_plain *)vb_library_function(nvml->library, "nvmlInit_v2");
    if (!start)
        return vb_fail(error, VB_ERR_DRIVER, "this NVML has no nvmlInit_v2");
    nvml->started = check(nvml, start(), "NVML did not start", error);
    if (!nvml->started)
        return false;
    if (find_device(nvml, "nvmlDeviceGetHandleByUUID", vb_phrase("GPU-%s", address->uuid).text))
        return true;
    if (find_device(nvml, "nvmlDeviceGetHandleByPciBusId_v2", address->pci_address))
        return true;
    return vb_fail(error, VB_ERR_DRIVER, "NVML has no device with this one's UUID or PCI address");
}

void vb_nvml_close(struct vb_nvml *nvml) {
    nvml_plain *stop =
        nvml->started ? (nvml_plain *)vb_library_function(nvml->library, "nvmlShutdown") : NULL;
    if (stop)
        stop();
    if (nvml->library)
        vb_library_close(nvml->library);
    *nvml = (struct vb_nvml){0};
}

bool vb_nvml_has_c2c_link(const struct vb_nvml *nvml) {
    // The answer is a structure whose only member is this number.
    unsigned enabled = 0;
    nvml_get *get = (nvml_get *)vb_library_function(nvml->library, "nvmlDeviceGetC2cModeInfoV");
    return get && !get(nvml->device, &enabled) && enabled;
}

// NVML's other reasons, such as being idle or having its clocks set by the user, are not throttling.
static unsigned throttle_mask(unsigned long long reasons) {
    enum {
        POWER_CAP = 0x4,
        SLOWDOWN = 0x8,
        SOFTWARE_THERMAL = 0x20,
        HARDWARE_THERMAL = 0x40,
        POWER_BRAKE = 0x80
    };
    unsigned mask = 0;
    if (reasons & POWER_CAP)
        mask |= VB_THROTTLE_POWER;
    if (reasons & (SOFTWARE_THERMAL | HARDWARE_THERMAL))
        mask |= VB_THROTTLE_TEMPERATURE;
    if (reasons & (SLOWDOWN | POWER_BRAKE))
        mask |= VB_THROTTLE_SLOWDOWN;
    return mask;
}

bool vb_nvml_read(const struct vb_nvml *nvml, enum vb_sensor sensor, double *value, struct vb_error *error) {
    const struct nvml_query *query = &queries[sensor];
    vb_function *function = vb_library_function(nvml->library, query->function);
    if (!function && query->older_function)
        function = vb_library_function(nvml->library, query->older_function);
    if (!function)
        return vb_fail(error, VB_ERR_DRIVER, "this NVML has no %s", query->function);
    unsigned narrow = 0;
    unsigned long long wide = 0;
    int status;
    if (query->form == GET)
        status = ((nvml_get *)function)(nvml->device, &narrow);
    else if (query->form == GET_ONE_OF)
        status = ((nvml_get_one_of *)function)(nvml->device, query->which, &narrow);
    else
        status = ((nvml_get_wide *)function)(nvml->device, &wide);
    if (sensor == VB_SENSOR_THROTTLED)
        wide = throttle_mask(wide);
    *value = (query->form == GET_WIDE ? (double)wide : narrow) / query->per_unit;
    return check(nvml, status, query->function, error);
}
