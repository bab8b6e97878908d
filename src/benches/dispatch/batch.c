#include "benches/dispatch/launcher.h"

enum { CALL, RECORD, BARRIER, N };

static struct vb_launch_form form(const struct vb_case *bench_case, bool poll) {
    return (struct vb_launch_form){.dispatches = (uint32_t)bench_case->value[N],
                                   .wait = poll ? VB_WAIT_POLL : VB_WAIT_BLOCK,
                                   .barriers = bench_case->value[BARRIER],
                                   .indirect = bench_case->value[CALL],
                                   .again = bench_case->value[RECORD]};
}

static double work(const struct vb_case *bench_case) {
    return (double)bench_case->value[N];
}

static void plan_batch(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_launcher_plan(plan, form(bench_case, false));
}

// The check is also the first launch, in which a driver may still be compiling.
static bool setup(struct vb_host_job *job, struct vb_error *error) {
    if (!vb_launcher_setup(job, form(job->bench_case, job->context->gpu.poll), error))
        return false;
    return vb_launcher_check(job->state, error);
}

// A long batch takes a software driver a tenth of a second, so a round is one sample, which launches as often
// as fits in the time of a usual round.
static bool sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    const struct vb_sampling *sampling = &job->context->settings.sampling;
    struct vb_launch_times launched;
    if (!vb_launcher_repeat(job->state, sampling->sample_ns * (double)sampling->samples, &launched, error))
        return false;
    double whole = launched.record + launched.round_trip;
    vb_read_time(readings, "launch", whole);
    vb_read_time(readings, "each", whole / work(job->bench_case));
    vb_read_time(readings, "submit", launched.call);
    if (job->bench_case->value[RECORD])
        vb_read_time(readings, "record", launched.record);
    return vb_launcher_check(job->state, error);
}

const struct vb_bench vb_dispatch_batch = {
    .name = "dispatch/batch",
    .revision = 1,
    .summary = "Many empty dispatches in one submit, to completion, with no queries.",
    .check = VB_LAUNCHER_CHECK,
    .axes = {{"call", "indirect reads the number of workgroups from device memory",
              VB_CHOICES("direct", "indirect"), .contrast = true},
             {"record", "once and reused, or again for every launch and within its time",
              VB_CHOICES("once", "again"), .contrast = true},
             {"barrier", "a memory barrier before each dispatch", VB_CHOICES("no", "yes"), .contrast = true},
             {"n", "dispatches", .min = 1, .max = 10000, .initial = 100, .contrast = true}},
    .defaults = VB_CHOICES("barrier=no,yes,n=1,10,100,1000", "call=indirect,barrier=no,yes,n=1,100",
                           "record=again,barrier=no,yes,n=1,100"),
    .work_unit = "OP",
    .work_formula = "n",
    .work = work,
    .plan = plan_batch,
    .host = &(const struct vb_host_bench){VB_LAUNCHER_HOST, .costly = true, .setup = setup, .sample = sample},
    .primary = "launch",
};
