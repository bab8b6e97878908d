#include "benches/dispatch/launcher.h"

enum { BY };

static struct vb_launch_form form(const struct vb_case *bench_case) {
    return (struct vb_launch_form){
        .dispatches = 1, .wait = (enum vb_wait)bench_case->value[BY], .times_cpu = true};
}

static void plan_wait(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_launcher_plan(plan, form(bench_case));
}

static bool setup(struct vb_host_job *job, struct vb_error *error) {
    return vb_launcher_setup(job, form(job->bench_case), error);
}

static bool sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct vb_launch_times launched;
    if (!vb_launcher_repeat(job->state, job->context->settings.sampling.sample_ns, &launched, error))
        return false;
    vb_read_time(readings, "round_trip", launched.round_trip);
    if (launched.cpu > 0)
        vb_read_time(readings, "cpu", launched.cpu);
    else
        vb_read_missing(readings, "cpu", "the system's clock for a thread's CPU time is too coarse");
    vb_read_time(readings, "submit", launched.call);
    return !job->checking || vb_launcher_check(job->state, error);
}

const struct vb_bench vb_dispatch_wait = {
    .name = "dispatch/wait",
    .revision = 1,
    .summary =
        "The round trip of one empty dispatch with nothing else in its command buffer, and the CPU time "
        "that the waiting thread spends on it.",
    .check = VB_LAUNCHER_CHECK " With by=memory, every launch must store a seeded word.",
    .axes =
        {{"by",
          "block on the fence or poll it; block on a timeline semaphore or poll its counter; or poll mapped "
          "memory that the kernel writes, which takes a barrier to the host",
          VB_CHOICES([VB_WAIT_BLOCK] = "block", [VB_WAIT_POLL] = "poll", [VB_WAIT_TIMELINE] = "timeline",
                     [VB_WAIT_COUNTER] = "counter", [VB_WAIT_MEMORY] = "memory"),
          .contrast = true}},
    .defaults = VB_CHOICES("by=block,poll,timeline,counter,memory"),
    .plan = plan_wait,
    .host = &(const struct vb_host_bench){VB_LAUNCHER_HOST, .setup = setup, .sample = sample},
    .primary = "round_trip",
};
