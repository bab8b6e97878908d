// Timestamp arithmetic.
#pragma once

#include "base/common.h"

struct vb_timestamp_format {
    uint32_t bits; // timestampValidBits: 0, or 36 to 64
    double period; // timestampPeriod: the nanoseconds in one tick
};

// Returns the time between two timestamps, even across a wrap. It is 0 if one is zero, if they are equal, or
// if they span more than the `host_ns` that passed around them, as they do when the end precedes the start.
double vb_timestamps_elapsed(struct vb_timestamp_format format, uint64_t start, uint64_t end, double host_ns);

// A calibration: one moment on both the device's clock and the host's.
struct vb_sync {
    uint64_t timestamp;
    double host;      // as vb_now gives it
    double deviation; // the most by which the two can be apart, in nanoseconds
};

// Checks the calibration that a driver reported in a call that lasted from `called` to `returned`. A host
// time outside the call is missing or from another clock, so it is replaced by the middle of the call.
struct vb_sync vb_timestamps_sync(struct vb_timestamp_format format, struct vb_sync claim, double called,
                                  double returned);

// One launch, as the two clocks saw it.
struct vb_launch_marks {
    struct vb_sync before, after;
    double called, returned; // the host's time before and after vkQueueSubmit
    uint64_t start, end;     // the device's timestamps
    double woke;             // the host's time when its wait ended
};

// An interval that starts on one clock and ends on the other.
struct vb_interval {
    double ns;
    const char *missing; // if not NULL, why `ns` is not to be used
};

struct vb_split {
    struct vb_interval to_start; // from calling vkQueueSubmit until the device starts
    struct vb_interval queued;   // from the return of vkQueueSubmit until the device starts
    struct vb_interval wake;     // from the device's end until the host's wait ends
    double deviation;            // a shorter interval cannot be resolved
};

// Places the timestamps on the host's clock by a line through both calibrations, so that drift cancels.
struct vb_split vb_timestamps_split(struct vb_timestamp_format format, const struct vb_launch_marks *marks);
