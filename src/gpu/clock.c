#include "gpu/clock.h"

#include "base/platform.h"

#define HOST_DOMAIN                                                                                          \
    (VB_NOW_IS_PERFORMANCE_COUNTER ? VK_TIME_DOMAIN_QUERY_PERFORMANCE_COUNTER_EXT                            \
                                   : VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT)

bool vb_clock_domains(const struct vb_physical *physical, struct vb_domains *domains,
                      struct vb_error *error) {
    *domains = (struct vb_domains){0};
    VkTimeDomainEXT listed[16];
    uint32_t count = VB_COUNT(listed);
    if (!physical->caps.has[VB_CALIBRATED_TIMESTAMPS] || !vkGetPhysicalDeviceCalibrateableTimeDomainsEXT)
        return true;
    if (!VB_LIST(error, vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, physical->handle, &count, listed))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        domains->device |= listed[i] == VK_TIME_DOMAIN_DEVICE_EXT;
        domains->host |= listed[i] == HOST_DOMAIN;
    }
    return true;
}

bool vb_clock_read(struct vb_gpu *gpu, struct vb_domains domains, struct vb_clocks *clocks,
                   struct vb_error *error) {
    static const VkCalibratedTimestampInfoEXT wanted[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, HOST_DOMAIN},
    };
    uint64_t values[2] = {0}, deviation = 0;
    if (!VB_GPU(gpu, error, vkGetCalibratedTimestampsEXT, gpu->device, domains.host ? 2 : 1, wanted, values,
                &deviation))
        return false;
    *clocks = (struct vb_clocks){values[0], vb_now_at(values[1]), deviation};
    return true;
}
