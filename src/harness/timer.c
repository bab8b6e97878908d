#include "harness/timer.h"

#include "base/stats.h"
#include "base/system.h"
#include "base/text.h"
#include "gpu/commands.h"

#include <math.h>

static const VkTimeDomainEXT host_domain = VB_NOW_IS_PERFORMANCE_COUNTER
                                               ? VK_TIME_DOMAIN_QUERY_PERFORMANCE_COUNTER_EXT
                                               : VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;

bool vb_timer_read(const struct vb_timer *timer, double host_ns, struct vb_elapsed *elapsed,
                   struct vb_error *error) {
    uint64_t timestamps[2] = {0};
    if (!timer->distrust[0] && !vb_commands_read_timestamps(timer->gpu, timestamps, error))
        return false;
    elapsed->host = host_ns;
    elapsed->device = vb_timestamps_elapsed(timer->format, timestamps[0], timestamps[1], host_ns);
    return true;
}

bool vb_timer_run(const struct vb_timer *timer, VkCommandBuffer commands, struct vb_elapsed *elapsed,
                  struct vb_error *error) {
    struct vb_launch_times times;
    if (!vb_commands_prepare_timestamps(timer->gpu, error))
        return false;
    if (!vb_gpu_run(timer->gpu, commands, &times, error))
        return false;
    return vb_timer_read(timer, times.round_trip, elapsed, error);
}

static bool time_fills(const struct vb_timer *timer, VkCommandBuffer *commands, VkBuffer buffer,
                       uint32_t fills, struct vb_elapsed *elapsed, struct vb_error *error) {
    if (!vb_commands_begin(timer->gpu, commands, error))
        return false;
    vb_commands_timestamp_start(timer->gpu, *commands);
    for (uint32_t i = 0; i < fills; i++) {
        vkCmdFillBuffer(*commands, buffer, 0, VK_WHOLE_SIZE, i);
        vb_commands_barrier(*commands, VK_PIPELINE_STAGE_TRANSFER_BIT);
    }
    vb_commands_timestamp_end(timer->gpu, *commands);
    if (!vb_commands_end(timer->gpu, *commands, error))
        return false;
    return vb_timer_run(timer, *commands, elapsed, error);
}

// Checks that the two clocks nearly agree over a long submit. A busy host only adds to its own time, so one
// attempt that agrees shows that the device's clock is not slow. A fast clock can agree by chance when the
// host is delayed, so the attempt before or after must also have possible timestamps.
static bool check_rate(struct vb_timer *timer, VkCommandBuffer *commands, VkBuffer buffer,
                       struct vb_error *error) {
    enum { ATTEMPTS = 24, MAX_FILLS = 4096 };
    double best = 0;
    uint32_t impossible = 0;
    bool agreed = false, was_possible = false;
    for (uint32_t attempt = 0, fills = 1; attempt < ATTEMPTS; attempt++) {
        struct vb_elapsed elapsed;
        if (!time_fills(timer, commands, buffer, fills, &elapsed, error))
            return false;
        double share = elapsed.device / elapsed.host;
        bool agrees = share >= 0.8 && (elapsed.host >= 5 * VB_MS || fills == MAX_FILLS);
        if ((agrees && was_possible) || (agreed && share > 0))
            return true;
        agreed = agrees;
        was_possible = share > 0;
        best = VB_MAX(best, share);
        if (elapsed.host < 25 * VB_MS)
            fills = VB_MIN(2 * fills, MAX_FILLS);
        impossible += !was_possible;
    }
    // A fast clock looks right on short submits, where the host's overhead hides it, but those are few.
    if (impossible < ATTEMPTS / 2)
        VB_FORMAT(timer->distrust, "the device's timestamps run at %.2g times the host's clock", best);
    else
        VB_COPY(timer->distrust, "the device's timestamps are zero, missing or faster than the host's clock");
    return true;
}

static bool measure_query_pair(struct vb_timer *timer, VkCommandBuffer *commands, struct vb_error *error) {
    double samples[9];
    for (size_t i = 0; i < VB_COUNT(samples); i++) {
        struct vb_elapsed elapsed;
        if (!time_fills(timer, commands, VK_NULL_HANDLE, 0, &elapsed, error))
            return false;
        samples[i] = elapsed.device;
    }
    timer->query_pair_ns = vb_median(samples, VB_COUNT(samples));
    return true;
}

static bool find_domains(struct vb_timer *timer, struct vb_error *error) {
    const struct vb_physical *physical = timer->gpu->physical;
    VkTimeDomainEXT listed[16];
    uint32_t count = VB_COUNT(listed);
    if (!physical->caps.has[VB_CALIBRATED_TIMESTAMPS] || !vkGetPhysicalDeviceCalibrateableTimeDomainsEXT)
        return true;
    if (!VB_LIST(error, vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, physical->handle, &count, listed))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        timer->domains.device |= listed[i] == VK_TIME_DOMAIN_DEVICE_EXT;
        timer->domains.host |= listed[i] == host_domain;
    }
    return true;
}

bool vb_timer_calibrate(struct vb_timer *timer, struct vb_gpu *gpu, struct vb_error *error) {
    *timer = (struct vb_timer){
        .gpu = gpu,
        .format = {gpu->physical->families[gpu->family].timestampValidBits,
                   gpu->physical->properties.limits.timestampPeriod},
    };
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    bool needs_queries = timer->format.bits && !gpu->timestamps;
    if (needs_queries && !VB_CREATE(gpu, error, vkCreateQueryPool, &queries, &gpu->timestamps))
        return false;
    if (!find_domains(timer, error))
        return false;
    if (!timer->format.bits)
        VB_COPY(timer->distrust, "the queue has no timestamps");
    else if (!isfinite(timer->format.period) || timer->format.period <= 0)
        VB_FORMAT(timer->distrust, "the device's timestamp period is %g", timer->format.period);
    if (timer->distrust[0])
        return true;
    struct vb_buffer buffer;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    bool ok = vb_buffer_create(gpu, &buffer, 8 * VB_MIB, false, 0, error);
    ok = ok && check_rate(timer, &commands, buffer.handle, error);
    ok = ok && measure_query_pair(timer, &commands, error);
    vb_commands_free(gpu, &commands);
    vb_buffer_destroy(gpu, &buffer);
    return ok;
}

bool vb_timer_sync(const struct vb_timer *timer, struct vb_sync *sync, struct vb_error *error) {
    // The deviation is mostly the time between reading the two clocks, which varies, so the best is kept.
    enum { ATTEMPTS = 4 };
    const VkCalibratedTimestampInfoEXT domains[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, host_domain},
    };
    for (int i = 0; i < ATTEMPTS; i++) {
        uint64_t values[2] = {0}, deviation = 0;
        double called = vb_now();
        if (!VB_GPU(timer->gpu, error, vkGetCalibratedTimestampsEXT, timer->gpu->device,
                    timer->domains.host ? 2 : 1, domains, values, &deviation))
            return false;
        struct vb_sync claim = {values[0], (double)vb_now_at(values[1]), (double)deviation};
        struct vb_sync found = vb_timestamps_sync(timer->format, claim, called, vb_now());
        if (!i || found.deviation < sync->deviation)
            *sync = found;
    }
    return true;
}
