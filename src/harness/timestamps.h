// Timestamp arithmetic.
#pragma once

#include "base/common.h"

struct vb_timestamp_format {
    uint32_t bits; // that are valid: 0, or 36 to 64
    double period; // nanoseconds a tick
};

// The time between two timestamps, across a wrap too. False if they cannot be true: one is zero, they are
// equal, or they span more than the `host_ns` that passed around them, which is how a reversal looks.
bool vb_timestamps_elapsed(struct vb_timestamp_format format, uint64_t start, uint64_t end, double host_ns,
                           double *ns);

// One moment on both clocks.
struct vb_sync {
    uint64_t timestamp;
    double host;      // as vb_now gives it
    double deviation; // the most by which the two can be apart, in nanoseconds
};

// What a driver claimed in a call that lasted from `called` to `returned`. A host time outside the call is
// absent or on another clock. Then all that is known is that the timestamp was taken during the call.
struct vb_sync vb_timestamps_sync(struct vb_timestamp_format format, struct vb_sync claim, double called,
                                  double returned);

// One launch, as the two clocks saw it.
struct vb_launch_marks {
    struct vb_sync before, after;
    double called, returned; // the submit call
    uint64_t start, end;
    double woke;
};

// A time from one clock to the other.
struct vb_interval {
    double ns;
    const char *missing; // if not NULL, why `ns` is not to be used
};

struct vb_split {
    struct vb_interval to_start; // from the submit call
    struct vb_interval queued;   // from its return
    struct vb_interval wake;
    double deviation; // a shorter gap is unresolved
};

// Places the timestamps on the host's clock by a line through both syncs, so that drift cancels.
struct vb_split vb_timestamps_split(struct vb_timestamp_format format, const struct vb_launch_marks *marks);
