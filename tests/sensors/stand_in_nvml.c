// Answers as NVML would for a GeForce RTX 4090, in the units of NVIDIA's nvml.h. It has these settings:
//
//   NVML_KEY         the only UUID or PCI address that it knows; by default it knows all
//   NVML_INIT        the status of nvmlInit_v2
//   NVML_REASONS     the mask of reasons for lower clocks
//   NVML_COOL_READS  after so many readings the temperature is absurd
//   NVML_NO_COUNTER  there is no energy counter, as before Volta
//   NVML_C2C         1 if the GPU is joined to the processor by NVLink-C2C, as in a GH200
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6, MEMORY_CLOCK = 2, MILLIWATTS = 250000 };

static long setting(const char *name) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 0) : 0;
}

int nvmlInit_v2(void) {
    return (int)setting("NVML_INIT");
}

const char *nvmlErrorString(int status) {
    return status == NOT_SUPPORTED ? "Not Supported" : "Driver Not Loaded";
}

static int find(const char *key, void **device) {
    static int card;
    *device = &card;
    const char *known = getenv("NVML_KEY");
    return known && strcmp(key, known) ? NOT_FOUND : 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **device) {
    return strncmp(uuid, "GPU-", 4) ? NOT_FOUND : find(uuid, device);
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device) {
    return strchr(address, ':') ? find(address, device) : NOT_FOUND;
}

#define GETTER(name, type, answer)                                                                           \
    int nvmlDeviceGet##name(void *device, type value[1]) {                                                   \
        *value = (answer);                                                                                   \
        return !device;                                                                                      \
    }

GETTER(PowerUsage, unsigned, MILLIWATTS)
GETTER(EnforcedPowerLimit, unsigned, 450000)
GETTER(NumGpuCores, unsigned, 16384)
GETTER(MemoryBusWidth, unsigned, 384)
GETTER(CurrPcieLinkWidth, unsigned, 4)
GETTER(MaxPcieLinkWidth, unsigned, 16)
GETTER(CurrPcieLinkGeneration, unsigned, 3)
GETTER(MaxPcieLinkGeneration, unsigned, 4)
GETTER(C2cModeInfoV, unsigned, (unsigned)setting("NVML_C2C"))
GETTER(CurrentClocksThrottleReasons, unsigned long long, setting("NVML_REASONS"))

int nvmlDeviceGetClockInfo(void *device, int clock, unsigned *mhz) {
    *mhz = clock == MEMORY_CLOCK ? 10251 : 2520;
    return !device;
}

int nvmlDeviceGetMaxClockInfo(void *device, int clock, unsigned *mhz) {
    *mhz = clock == MEMORY_CLOCK ? 10501 : 3105;
    return !device;
}

int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius) {
    static long reads;
    *celsius = setting("NVML_COOL_READS") && ++reads > setting("NVML_COOL_READS") ? 511 : 64;
    return !device || sensor;
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *millijoules = (unsigned long long)(MILLIWATTS * ((double)now.tv_sec + 1e-9 * (double)now.tv_nsec));
    return !device || setting("NVML_NO_COUNTER") ? NOT_SUPPORTED : 0;
}
