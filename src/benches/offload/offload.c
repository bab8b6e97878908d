// A round times the job three ways on the device, then on the host's loop, and verifies the output of every
// run.
#include "benches/offload/offload.h"

#include "base/random.h"
#include "base/system.h"
#include "benches/offload/arrays.h"
#include "harness/data.h"
#include "harness/recording.h"

#include <stdlib.h>
#include <string.h>

enum part { ALLOCATE, UPLOAD, DISPATCH, DOWNLOAD, FREE, PARTS };

// One run of a job. Only the whole job has more than a total.
struct run {
    double total, parts[PARTS];
    double kernel; // on the device's clock; 0 where that gave no time
};

typedef bool way(struct vb_host_job *job, struct run *run, struct vb_error *error);

void vb_offload_fit(struct vb_plan *plan) {
    // A driver may pad each array, and 64 KiB is the most that any does.
    uint64_t bytes = vb_plan_bytes(plan);
    if (bytes + VB_ARRAYS * 64 * VB_KIB > plan->caps.max_allocation)
        vb_plan_skip(plan,
                     "beyond the device's limits: arrays of %s in all, where the largest allocation is %s",
                     vb_show_bytes(bytes).text, vb_show_bytes(plan->caps.max_allocation).text);
}

static bool upload(struct vb_offload_state *s, struct vb_error *error) {
    for (size_t i = VB_ARRAY_A; i <= VB_ARRAY_B; i++)
        if (!vb_stream_upload(&s->stream, &s->workload.buffers[i], s->data.data[i],
                              s->workload.plan.buffers[i].size, error))
            return false;
    return true;
}

static bool dispatch(struct vb_offload_state *s, bool timestamped, struct vb_error *error) {
    VkCommandBuffer commands = vb_stream_commands(&s->stream, error);
    if (!commands)
        return false;
    if (timestamped)
        vb_commands_timestamp_start(s->stream.gpu, commands);
    vb_workload_record_iterations(&s->workload, commands, 1);
    if (timestamped)
        vb_commands_timestamp_end(s->stream.gpu, commands);
    return true;
}

static bool download(struct vb_offload_state *s, struct vb_error *error) {
    return vb_stream_download(&s->stream, &s->workload.buffers[VB_ARRAY_C], s->data.data[VB_ARRAY_C],
                              s->workload.plan.buffers[VB_ARRAY_C].size, error) &&
           vb_stream_finish(&s->stream, error);
}

// New memory on the device, and the staging buffer, may still hold what an earlier job left there. Poisoning
// them would touch pages whose first use is being timed. So each job gets inputs that no other in this
// process has had, and nothing that is left over can pass for a part of its work.
static void renew_inputs(struct vb_host_job *job, bool exact) {
    struct vb_offload_state *s = job->state;
    s->data.seed = vb_hash(s->data.seed, &job->context->jobs, sizeof job->context->jobs);
    job->context->jobs++;
    s->data.exact = exact;
    memset(s->data.reference, 0, job->plan->reference_size);
    job->bench_case->bench->fill(&s->data);
    memset(s->data.data[VB_ARRAY_C], (uint8_t)VB_POISON, vb_arrays_size(job->plan));
}

// Poisons the device's arrays from `first` on.
static bool poison(struct vb_offload_state *s, size_t first, struct vb_error *error) {
    VkCommandBuffer commands = vb_stream_commands(&s->stream, error);
    for (size_t i = first; commands && i < VB_ARRAYS; i++)
        vkCmdFillBuffer(commands, s->workload.buffers[i].handle, 0, VK_WHOLE_SIZE, VB_POISON);
    return commands && vb_stream_finish(&s->stream, error);
}

static bool verify(struct vb_offload_state *s, const char *metric, struct vb_error *error) {
    return s->data.bench_case->bench->verify(&s->data, error) ||
           vb_fail(error, error->code, "%s, from the job timed as %s", error->message, metric);
}

// Adds the time since `*mark` to the run. Always true, so that it can stand in a chain of calls.
static bool lap(struct run *run, enum part part, double *mark) {
    double now = vb_now();
    run->parts[part] = now - *mark;
    run->total += now - *mark;
    *mark = now;
    return true;
}

// Each part is waited for, so that its time is its own.
static bool run_whole(struct vb_host_job *job, struct run *run, struct vb_error *error) {
    struct vb_offload_state *s = job->state;
    struct vb_elapsed elapsed;
    renew_inputs(job, false);
    double mark = vb_now();
    if (!(vb_arrays_allocate(&s->workload, error) && lap(run, ALLOCATE, &mark) && upload(s, error) &&
          vb_stream_finish(&s->stream, error) && lap(run, UPLOAD, &mark) && dispatch(s, true, error) &&
          vb_stream_finish_timed(&s->stream, &job->context->timer, &elapsed, error) &&
          lap(run, DISPATCH, &mark) && download(s, error) && lap(run, DOWNLOAD, &mark)))
        return false;
    vb_arrays_free(&s->workload);
    run->kernel = elapsed.device;
    lap(run, FREE, &mark);
    return verify(s, "total", error);
}

// The arrays are kept from job to job, and a small job is one submit.
static bool time_warm(struct vb_offload_state *s, struct run *run, struct vb_error *error) {
    double mark = vb_now();
    return upload(s, error) && dispatch(s, false, error) && download(s, error) && lap(run, DISPATCH, &mark);
}

static bool run_warm(struct vb_host_job *job, struct run *run, struct vb_error *error) {
    renew_inputs(job, false);
    return time_warm(job->state, run, error) && verify(job->state, "warm", error);
}

// The inputs are on the device already, and the output stays there until it is checked.
static bool run_resident(struct vb_host_job *job, struct run *run, struct vb_error *error) {
    struct vb_offload_state *s = job->state;
    if (!poison(s, VB_ARRAY_C, error))
        return false;
    double mark = vb_now();
    if (!dispatch(s, false, error) || !vb_stream_finish(&s->stream, error))
        return false;
    lap(run, DISPATCH, &mark);
    // The job before this one had the same result, and left it in the staging buffer.
    uint64_t size = VB_MIN(vb_arrays_size(job->plan), 2 * VB_STREAM_PIECE);
    return vb_staging_fill(&job->context->staging, (uint8_t)VB_POISON, size, error) && download(s, error) &&
           verify(s, "resident", error);
}

static int by_total(const void *left, const void *right) {
    const struct run *a = left, *b = right;
    return (a->total > b->total) - (a->total < b->total);
}

// Keeps the run in the middle, so that the parts are those of one whole.
static bool repeat(struct vb_host_job *job, way *run_once, struct run *kept, struct vb_error *error) {
    const struct vb_sampling *sampling = &job->context->settings.sampling;
    struct run runs[VB_MAX_SAMPLES] = {0};
    uint32_t taken = 0;
    double start = vb_now();
    do {
        if (!run_once(job, &runs[taken++], error))
            return false;
    } while (vb_offload_goes_on(sampling, taken, vb_now() - start));
    uint32_t warm_ups = VB_MIN(sampling->warm_ups, taken - 1), count = taken - warm_ups;
    qsort(runs + warm_ups, count, sizeof *runs, by_total);
    *kept = runs[warm_ups + (count - 1) / 2];
    return true;
}

static void read_whole(const struct vb_host_job *job, const struct run *run, struct vb_readings *readings) {
    static const char *const names[PARTS] = {"allocate", "upload", "dispatch", "download", "free"};
    const char *distrust = job->context->timer.distrust;
    vb_read_time(readings, "total", run->total);
    for (size_t i = 0; i < PARTS; i++)
        vb_read_time(readings, names[i], run->parts[i]);
    if (run->kernel > 0)
        vb_read_time(readings, "kernel", run->kernel)->clock = VB_CLOCK_DEVICE;
    else
        vb_read_missing(readings, "kernel", distrust[0] ? distrust : "its timestamps were impossible");
}

static bool sample_device(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct vb_offload_state *s = job->state;
    struct run whole, warm, resident;
    if (!repeat(job, run_whole, &whole, error))
        return false;
    // The poison touches every page, which an application that keeps its arrays does only once.
    if (!vb_arrays_allocate(&s->workload, error) || !poison(s, VB_ARRAY_A, error))
        return false;
    if (!repeat(job, run_warm, &warm, error) || !repeat(job, run_resident, &resident, error))
        return false;
    read_whole(job, &whole, readings);
    vb_read_time(readings, "warm", warm.total);
    vb_read_time(readings, "resident", resident.total);
    vb_read_fact(readings, "staged", !s->workload.buffers->mapped);
    vb_read_fact(readings, "memory_type", s->workload.buffers->memory_type);
    return true;
}

static bool compiles_cold(const struct vb_host_job *job) {
    return !job->context->settings.pipeline_cache[0];
}

// These are taken once, in the set-up.
static void read_first_use(const struct vb_host_job *job, struct vb_readings *readings) {
    struct vb_offload_state *s = job->state;
    if (compiles_cold(job))
        vb_read_time(readings, "pipeline", s->workload.pipelines[0].ns);
    else
        vb_read_missing(readings, "pipeline", "--pipeline-cache skips the cold compiles");
    vb_read_time(readings, "first_job", s->first_job_ns);
    s->first_job_ns = 0;
}

bool vb_offload_sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct vb_offload_state *s = job->state;
    if (!sample_device(job, readings, error))
        return false;
    vb_arrays_free(&s->workload);
    if (!vb_baseline_round(&s->baseline, &job->context->settings.sampling, readings, error))
        return false;
    if (s->first_job_ns > 0)
        read_first_use(job, readings);
    return true;
}

bool vb_offload_setup(struct vb_host_job *job, struct vb_error *error) {
    struct vb_offload_state *s = job->state;
    const struct vb_offload *offload = (const struct vb_offload *)job->bench_case->bench->host;
    *s = (struct vb_offload_state){
        .workload = {.gpu = &job->context->gpu, .plan = *job->plan},
        .stream = {&job->context->gpu, &job->context->staging.buffer},
        .baseline = {offload->loop, &s->data, job->bench_case->value[VB_OFFLOAD_N]},
    };
    if (!vb_job_create(&s->data, job->plan, job->context->settings.seed, error))
        return false;
    for (size_t i = 0; i < VB_ARRAYS; i++) {
        s->data.data[i] = malloc(vb_arrays_size(job->plan));
        if (!s->data.data[i])
            return vb_fail_memory(error);
    }
    // The first job has exact inputs where they show more. lavapipe compiles in it.
    struct run first = {0};
    renew_inputs(job, job->plan->exact_pass);
    if (!vb_workload_compile(&s->workload, compiles_cold(job) ? vb_fresh_salt() : VB_NO_SALT, error) ||
        !vb_workload_allocate_sets(&s->workload, error) || !vb_arrays_allocate(&s->workload, error) ||
        !poison(s, VB_ARRAY_A, error) || !time_warm(s, &first, error) ||
        !job->bench_case->bench->verify(&s->data, error))
        return false;
    vb_arrays_free(&s->workload);
    s->first_job_ns = first.total;
    vb_baseline_predict(&s->baseline);
    return true;
}

void vb_offload_teardown(struct vb_host_job *job) {
    struct vb_offload_state *s = job->state;
    vb_stream_destroy(&s->stream);
    vb_arrays_free(&s->workload);
    vb_workload_destroy(&s->workload);
    for (size_t i = 0; i < VB_ARRAYS; i++)
        free(s->data.data[i]);
    vb_job_free(&s->data);
}
