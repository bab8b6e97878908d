#include "sensors/meter.h"

#include "base/stats.h"

// A power reading can be the mean over the last second.
#define SETTLING VB_SECOND
#define POWER_PERIOD (50 * VB_MS)

// A counter can step as seldom as this, so a window ends just after a step if the polls are more frequent.
#define COUNTER_PERIOD (100 * VB_MS)
#define STUCK (2 * VB_SECOND)
#define MOST_WATTS 5000

void vb_meter_start(struct vb_meter *meter, struct vb_sensors *sensors, double now, double length_ns) {
    *meter = (struct vb_meter){sensors, length_ns, .uses_counter = !sensors->dropped[VB_SENSOR_JOULES],
                               .due = now + SETTLING, .polled_at = now};
}

static double watts_between(const struct vb_meter_mark *first, const struct vb_meter_mark *last) {
    return (last->joules - first->joules) / (last->time - first->time) * VB_SECOND;
}

static bool is_complete(const struct vb_meter *meter) {
    if (meter->mark_count < 2)
        return false;
    double measured_ns = meter->marks[meter->mark_count - 1].time - meter->marks[0].time;
    return meter->mark_count > VB_METER_WINDOWS || measured_ns >= meter->length_ns;
}

static double window_end(const struct vb_meter *meter) {
    if (!meter->mark_count)
        return 0;
    return meter->marks[meter->mark_count - 1].time + meter->length_ns / VB_METER_WINDOWS;
}

// Ends a window. Returns false, and drops the sensor, if the power in it is absurd.
static bool add_mark(struct vb_meter *meter, double now, double work) {
    struct vb_meter_mark *mark = &meter->marks[meter->mark_count++];
    *mark = (struct vb_meter_mark){now, meter->joules, work};
    if (meter->mark_count == 1)
        return true;
    double watts = watts_between(mark - 1, mark);
    if (watts > 0 && watts <= MOST_WATTS)
        return true;
    vb_sensors_drop(meter->sensors, meter->uses_counter ? VB_SENSOR_JOULES : VB_SENSOR_WATTS,
                    vb_phrase("the sensor gave %g W, which is absurd", watts).text);
    return false;
}

static bool poll_counter(struct vb_meter *meter, double now, double work) {
    double before = meter->joules;
    if (!vb_sensors_read(meter->sensors, VB_SENSOR_JOULES, &meter->joules))
        return false;
    bool stepped = meter->unchanged_since > 0 && meter->joules != before;
    if (stepped || now - meter->polled_at >= COUNTER_PERIOD) {
        meter->unchanged_since = 0;
        bool ok = add_mark(meter, now, work);
        meter->due = window_end(meter);
        return ok;
    }
    if (meter->unchanged_since == 0)
        meter->unchanged_since = now;
    if (now - meter->unchanged_since < STUCK)
        return true;
    vb_sensors_drop(meter->sensors, VB_SENSOR_JOULES, "it does not advance");
    return false;
}

static bool poll_power(struct vb_meter *meter, double now, double work) {
    double watts;
    if (!vb_sensors_read(meter->sensors, VB_SENSOR_WATTS, &watts))
        return false;
    if (meter->mark_count)
        meter->joules += watts * (now - meter->read_at) / VB_SECOND;
    meter->read_at = now;
    meter->due = now + POWER_PERIOD;
    return now < window_end(meter) || add_mark(meter, now, work);
}

bool vb_meter_poll(struct vb_meter *meter, double now, double work) {
    if (now >= meter->due && meter->uses_counter && !poll_counter(meter, now, work))
        *meter = (struct vb_meter){meter->sensors, meter->length_ns}; // start again with power readings
    if (now >= meter->due && !meter->uses_counter && !poll_power(meter, now, work)) {
        meter->mark_count = 0;
        return false;
    }
    meter->polled_at = now;
    return !is_complete(meter);
}

bool vb_meter_finish(const struct vb_meter *meter, struct vb_power *power) {
    if (!is_complete(meter))
        return false;
    size_t windows = meter->mark_count - 1;
    const struct vb_meter_mark *first = meter->marks, *last = first + windows;
    double watts[VB_METER_WINDOWS];
    for (size_t i = 0; i < windows; i++)
        watts[i] = watts_between(first + i, first + i + 1);
    *power = (struct vb_power){
        .watts = watts_between(first, last),
        .spread = vb_spread(watts, windows),
        .ns = last->time - first->time,
        .work_per_joule = (last->work - first->work) / (last->joules - first->joules),
    };
    return true;
}
