#include "sensors/conditions.h"

#include "base/stats.h"

#include <stdlib.h>

void vb_condition_log_add(struct vb_condition_log *log, struct vb_sensors *sensors) {
    double value;
    for (size_t i = 0; i < VB_COUNT(log->values); i++) {
        // A clock of 0 says only that the device was asleep when it was read.
        if (!vb_sensors_read(sensors, (enum vb_sensor)i, &value) || value == 0)
            continue;
        double *added = VB_LIST_ADD(log->values[i]);
        if (added)
            *added = value;
    }
    if (vb_sensors_read(sensors, VB_SENSOR_THROTTLED, &value))
        log->throttled |= (unsigned)value;
}

static double median_of(struct vb_condition_log *log, enum vb_sensor sensor) {
    size_t count = log->values[sensor].count;
    return count ? vb_round5(vb_median(log->values[sensor].list, count)) : 0;
}

struct vb_conditions vb_condition_log_summary(struct vb_condition_log *log) {
    // These are in the order of the bits of enum vb_throttle.
    static const char *const reasons[] = {"power limit", "temperature", "current limit", "hardware slowdown",
                                          "another reason"};
    struct vb_conditions conditions = {
        .core_mhz = median_of(log, VB_SENSOR_CORE_MHZ),
        .memory_mhz = median_of(log, VB_SENSOR_MEMORY_MHZ),
        .celsius = median_of(log, VB_SENSOR_CELSIUS),
    };
    for (size_t i = 0; i < VB_COUNT(reasons); i++)
        if (log->throttled & 1U << i)
            VB_EXTEND(conditions.throttled, "%s%s", conditions.throttled[0] ? ", " : "", reasons[i]);
    return conditions;
}

void vb_condition_log_free(struct vb_condition_log *log) {
    for (size_t i = 0; i < VB_COUNT(log->values); i++)
        free(log->values[i].list);
    *log = (struct vb_condition_log){0};
}
