// The readings that one case collects over its rounds.
#pragma once

#include "sensors/sensors.h"

// A zeroed struct is empty.
struct vb_condition_log {
    VB_LIST_OF(double) values[VB_SENSOR_THROTTLED]; // of the two clocks and the temperature
    unsigned throttled;                             // every reason that was seen
};

void vb_condition_log_add(struct vb_condition_log *log, struct vb_sensors *sensors);

// Returns the median of each sensor, and every reason for throttling in words.
struct vb_conditions vb_condition_log_summary(struct vb_condition_log *log);
void vb_condition_log_free(struct vb_condition_log *log);
