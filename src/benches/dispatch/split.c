#include "benches/dispatch/launcher.h"

enum { QUEUE, BY };

static struct vb_launch_form form(const struct vb_case *bench_case) {
    return (struct vb_launch_form){.dispatches = 1,
                                   .wait = bench_case->value[BY] ? VB_WAIT_POLL : VB_WAIT_BLOCK,
                                   .again = true,
                                   .timestamped = true,
                                   .behind = bench_case->value[QUEUE]};
}

static void plan_split(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_launcher_plan(plan, form(bench_case));
}

static bool setup(struct vb_host_job *job, struct vb_error *error) {
    return vb_launcher_setup(job, form(job->bench_case), error);
}

static void read_interval(struct vb_readings *readings, const char *name, struct vb_interval interval,
                          const char *unsynced) {
    if (unsynced || interval.missing)
        vb_read_missing(readings, name, unsynced ? unsynced : interval.missing);
    else
        vb_read_time(readings, name, interval.ns);
}

static void read_execute(struct vb_readings *readings, const struct vb_timer *timer,
                         const struct vb_launch_marks *marks) {
    double ns = vb_timestamps_elapsed(timer->format, marks->start, marks->end, marks->woke - marks->called);
    if (timer->distrust[0])
        vb_read_missing(readings, "execute", timer->distrust);
    else if (ns > 0)
        vb_read_time(readings, "execute", ns)->clock = VB_CLOCK_DEVICE;
    else
        vb_read_missing(readings, "execute", "the device's timestamps were equal or impossible");
}

static bool sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    const struct vb_timer *timer = &job->context->timer;
    // This is why the device's timestamps cannot be placed on the host's clock, or NULL if they can.
    const char *unsynced = timer->domains.device ? NULL : "the device lacks calibrated timestamps";
    if (timer->distrust[0])
        unsynced = timer->distrust;
    struct vb_launch_marks marks = {0};
    struct vb_launch_times launched;
    uint64_t timestamps[2] = {0};
    if (!unsynced && !vb_timer_sync(timer, &marks.before, error))
        return false;
    if (!vb_launcher_run(job->state, &launched, error))
        return false;
    if (!unsynced && !vb_timer_sync(timer, &marks.after, error))
        return false;
    if (!timer->distrust[0] && !vb_commands_read_timestamps(timer->gpu, timestamps, error))
        return false;
    marks.called = launched.start;
    marks.returned = marks.called + launched.call;
    marks.woke = marks.called + launched.round_trip;
    marks.start = timestamps[0];
    marks.end = timestamps[1];
    struct vb_split split = vb_timestamps_split(timer->format, &marks);
    vb_read_time(readings, "launch", launched.record + launched.round_trip);
    vb_read_time(readings, "record", launched.record);
    vb_read_time(readings, "submit", launched.call);
    read_interval(readings, "queued", split.queued, unsynced);
    read_execute(readings, timer, &marks);
    read_interval(readings, "wake", split.wake, unsynced);
    read_interval(readings, "to_start", split.to_start, unsynced);
    read_interval(readings, "deviation", (struct vb_interval){split.deviation}, unsynced);
    return !job->checking || vb_launcher_check(job->state, error);
}

const struct vb_bench vb_dispatch_split = {
    .name = "dispatch/split",
    .revision = 1,
    .summary = "One launch of an empty kernel, split by calibrated timestamps into record, submit, queued to "
               "start, execute, and end to wake.",
    .check = VB_LAUNCHER_CHECK " The kernel that keeps the queue busy must give the host's result.",
    .axes = {{"queue", "busy is just behind a kernel of a millisecond or a few", VB_CHOICES("idle", "busy"),
              .contrast = true},
             {"by", "block on the fence, or poll it", VB_CHOICES("block", "poll"), .contrast = true}},
    .defaults = VB_CHOICES("by=block,poll", "queue=busy"),
    .plan = plan_split,
    .host = &(const struct vb_host_bench){VB_LAUNCHER_HOST, .setup = setup, .sample = sample},
    .primary = "launch",
    .traits.metric_orders =
        VB_METRIC_ORDERS({"dispatch/*", "cpu each record submit queued execute wake to_start deviation"}),
};
