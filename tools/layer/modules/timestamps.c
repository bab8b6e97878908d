// timestamps.h describes the settings.
#include "layer/layer.h"

#include <stdlib.h>
#include <string.h>

#define WRAP_BITS 36
#define WRAP_MASK ((UINT64_C(1) << WRAP_BITS) - 1)

static PFN_vkGetPhysicalDeviceProperties next_GetPhysicalDeviceProperties;
static PFN_vkGetPhysicalDeviceProperties2 next_GetPhysicalDeviceProperties2;
static PFN_vkGetPhysicalDeviceQueueFamilyProperties next_GetPhysicalDeviceQueueFamilyProperties;
static PFN_vkGetQueryPoolResults next_GetQueryPoolResults;
static PFN_vkGetCalibratedTimestampsEXT next_GetCalibratedTimestampsEXT;

static uint64_t wrap_at; // the driver's tick that this sample reads as 0; 0 until that is chosen

static void falsify_properties(VkPhysicalDeviceProperties *properties) {
    if (setting("VKBENCH_GOVERNOR") > 0)
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    const char *factor = getenv("VKBENCH_TIMESTAMPS_PERIOD");
    if (factor)
        properties->limits.timestampPeriod *= strtof(factor, NULL);
}

static void hook_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    next_GetPhysicalDeviceProperties(physical, out);
    falsify_properties(out);
}

static void hook_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    next_GetPhysicalDeviceProperties2(physical, out);
    falsify_properties(&out->properties);
}

static void hook_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                        VkQueueFamilyProperties *families) {
    next_GetPhysicalDeviceQueueFamilyProperties(physical, count, families);
    for (uint32_t i = 0; families && i < *count; i++)
        if (setting("VKBENCH_TIMESTAMPS_NONE") > 0)
            families[i].timestampValidBits = 0;
        else if (setting("VKBENCH_TIMESTAMPS_WRAP") > 0)
            families[i].timestampValidBits = WRAP_BITS;
}

static VkResult hook_GetCalibratedTimestampsEXT(VkDevice device, uint32_t count,
                                                const VkCalibratedTimestampInfoEXT *infos, uint64_t *values,
                                                uint64_t *deviation) {
    VkResult result = next_GetCalibratedTimestampsEXT(device, count, infos, values, deviation);
    double wrap_ms = setting("VKBENCH_TIMESTAMPS_WRAP");
    for (uint32_t i = 0; wrap_ms > 0 && result == VK_SUCCESS && i < count; i++) {
        if (infos[i].timeDomain != VK_TIME_DOMAIN_DEVICE_EXT)
            continue;
        wrap_at = wrap_at ? wrap_at : values[i] + (uint64_t)(wrap_ms * VB_MS);
        values[i] = (values[i] - wrap_at) & WRAP_MASK;
    }
    return result;
}

// Ends a sample, and sets the delay of the next.
static void pace_sample(struct device *device, uint64_t *timestamps) {
    static uint64_t samples;
    double *delay = &device->faults.delay_ms[DELAY_EXECUTE];
    uint64_t from = (uint64_t)setting("VKBENCH_SLOW_FROM"), spell = (uint64_t)setting("VKBENCH_SLOW_SPELL");
    if (setting("VKBENCH_STEADY") > 0)
        timestamps[1] = timestamps[0] + (uint64_t)(*delay * VB_MS);
    if (setting("VKBENCH_SLOW_BY") <= 0 || ++samples < from)
        return;
    bool rests = spell && (samples - from) / spell % 2;
    *delay = setting("VKBENCH_DELAY_EXECUTE") * (rests ? 1 : setting("VKBENCH_SLOW_BY"));
}

static VkResult hook_GetQueryPoolResults(VkDevice handle, VkQueryPool pool, uint32_t first, uint32_t count,
                                         size_t size, void *data, VkDeviceSize stride,
                                         VkQueryResultFlags flags) {
    static uint64_t pairs;
    if (setting("VKBENCH_TIMESTAMPS_UNREADY") > 0)
        return VK_NOT_READY;
    VkResult result = next_GetQueryPoolResults(handle, pool, first, count, size, data, stride, flags);
    uint64_t *timestamps = data, every = (uint64_t)setting("VKBENCH_TIMESTAMPS_REVERSE");
    if (result != VK_SUCCESS || count != 2 || stride != sizeof *timestamps)
        return result;
    struct device *device = device_of(handle);
    if (device->dispatched)
        pace_sample(device, timestamps);
    if (setting("VKBENCH_TIMESTAMPS_WRAP") > 0) {
        wrap_at = wrap_at ? wrap_at : timestamps[0] + (timestamps[1] - timestamps[0]) / 2;
        for (size_t i = 0; i < 2; i++)
            timestamps[i] = (timestamps[i] - wrap_at) & WRAP_MASK;
        wrap_at = 0;
    }
    if (every && ++pairs % every == 0)
        memcpy(timestamps, (const uint64_t[]){timestamps[1], timestamps[0]}, 2 * sizeof *timestamps);
    double zero = setting("VKBENCH_TIMESTAMPS_ZERO");
    if (zero == 1 || (zero == 2 && device->dispatched))
        timestamps[0] = timestamps[1] = 0;
    return result;
}

PFN_vkVoidFunction timestamps_wrap(const char *name, PFN_vkVoidFunction next) {
    WRAP(GetPhysicalDeviceProperties)
    WRAP(GetPhysicalDeviceProperties2)
    WRAP(GetPhysicalDeviceQueueFamilyProperties)
    WRAP(GetQueryPoolResults)
    WRAP(GetCalibratedTimestampsEXT)
    return next;
}
