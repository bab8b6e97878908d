#include "harness/timestamps.h"

#include <math.h>

// The share by which the rates of the device's clock and the host's may differ.
#define RATE_SLACK 0.01

static uint64_t ticks(struct vb_timestamp_format format, uint64_t from, uint64_t to) {
    return (to - from) & (format.bits < 64 ? (UINT64_C(1) << format.bits) - 1 : UINT64_MAX);
}

double vb_timestamps_elapsed(struct vb_timestamp_format format, uint64_t start, uint64_t end,
                             double host_ns) {
    double ns = (double)ticks(format, start, end) * format.period;
    // A period that is NaN fails both tests.
    bool possible = ns > 0 && ns <= host_ns * (1 + RATE_SLACK);
    return possible && ticks(format, 0, start) && ticks(format, 0, end) ? ns : 0;
}

struct vb_sync vb_timestamps_sync(struct vb_timestamp_format format, struct vb_sync claim, double called,
                                  double returned) {
    if (claim.host >= called && claim.host <= returned)
        return (struct vb_sync){claim.timestamp, claim.host, fmax(claim.deviation, format.period)};
    return (struct vb_sync){claim.timestamp, (called + returned) / 2,
                            fmax(claim.deviation, (returned - called) / 2 + format.period)};
}

static struct vb_interval interval(double ns, double deviation) {
    if (fabs(ns) < deviation)
        return (struct vb_interval){ns, "it is shorter than the uncertainty between the two clocks"};
    return (struct vb_interval){ns, ns < 0 ? "the device started before the submit call returned" : NULL};
}

static struct vb_split unsplit(const char *reason, double deviation) {
    struct vb_interval none = {.missing = reason};
    return (struct vb_split){none, none, none, deviation};
}

struct vb_split vb_timestamps_split(struct vb_timestamp_format format, const struct vb_launch_marks *marks) {
    const struct vb_sync *before = &marks->before, *after = &marks->after;
    double deviation = fmax(before->deviation, after->deviation), host_span = after->host - before->host;
    double span = (double)ticks(format, before->timestamp, after->timestamp);
    double slack = before->deviation + after->deviation + RATE_SLACK * host_span;
    if (!(span > 0 && fabs(span * format.period - host_span) <= slack))
        return unsplit("the device's calibrated clock did not keep pace with the host's", deviation);
    // Times count from the first calibration. A timestamp from before that wraps to a huge one.
    double start = (double)ticks(format, before->timestamp, marks->start) / span * host_span;
    double end = (double)ticks(format, before->timestamp, marks->end) / span * host_span;
    double to_start = start - (marks->called - before->host), wake = marks->woke - before->host - end;
    if (!ticks(format, 0, marks->start) || !ticks(format, 0, marks->end) || start > end ||
        to_start <= -deviation || wake <= -deviation)
        return unsplit("the device's timestamps lie outside the launch", deviation);
    return (struct vb_split){
        .to_start = interval(to_start, deviation),
        .queued = interval(to_start - (marks->returned - marks->called), deviation),
        .wake = interval(wake, deviation),
        .deviation = deviation,
    };
}
