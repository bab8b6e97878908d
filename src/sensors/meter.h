// A meter finds the mean power over a stretch of time, from the energy counter or else from power readings.
// It reads no clock and never waits: its caller keeps the device busy or idle, and polls it.
#pragma once

#include "sensors/sensors.h"

enum { VB_METER_WINDOWS = 4 };

struct vb_meter {
    struct vb_sensors *sensors;
    double length_ns; // the least time to measure for
    bool uses_counter;
    double due;                // nothing is read before this time
    double polled_at, read_at; // the time of the last poll, and of the last power reading
    double joules;             // the counter's last value, or the sum over the power readings
    double unchanged_since;    // when the wait for the counter's next step began; 0 if there is none
    size_t mark_count;         // the marks are the ends of the windows
    struct vb_meter_mark {
        double time, joules, work;
    } marks[VB_METER_WINDOWS + 1];
};

struct vb_power {
    double watts;
    double spread; // between the windows; 0 if there was only one
    double ns, work_per_joule;
};

// Begins at the time `now`. Measuring starts a second later, once the power and the sensor have settled.
void vb_meter_start(struct vb_meter *meter, struct vb_sensors *sensors, double now, double length_ns);

// `work` is how much has been done so far. Returns whether the meter must be polled again.
bool vb_meter_poll(struct vb_meter *meter, double now, double work);

// Gives the outcome once polling has ended. Returns false if the sensors failed.
bool vb_meter_finish(const struct vb_meter *meter, struct vb_power *power);
