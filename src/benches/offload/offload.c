// A round times the job three ways on the device, then on the host, and verifies every run.
#include "benches/offload/offload.h"

#include "base/random.h"
#include "base/system.h"
#include "benches/offload/blas.h"

#include <string.h>

enum job_part { ALLOCATE, UPLOAD, DISPATCH, DOWNLOAD, FREE, PARTS };

// The times of one run of a job. Only run_whole times its parts.
struct job_times {
    double total, parts[PARTS];
    double kernel; // on the device's clock; 0 where that gave no time
};

// Between rounds a case holds its arrays on the host only.
struct offload_state {
    struct vb_job data;
    struct vb_workload *workload;
    struct vb_stream stream;
    struct vb_baseline baseline;
    struct vb_blas_rounds blas;
    double first_job_ns; // from the set-up; 0 once it has been reported
};

typedef bool job_runner(struct vb_host_job *job, struct job_times *run, struct vb_error *error);

void vb_offload_fit(struct vb_plan *plan) {
    // A driver may pad each array, and 64 KiB is the most that any does.
    uint64_t bytes = vb_plan_bytes(plan);
    if (bytes + VB_ARRAYS * 64 * VB_KIB > plan->caps.max_allocation)
        vb_plan_skip(plan, VB_SKIP_LIMITS, "arrays of %s in all, where the largest allocation is %s",
                     vb_show_bytes(bytes).text, vb_show_bytes(plan->caps.max_allocation).text);
}

static bool upload(struct offload_state *state, struct vb_error *error) {
    for (size_t i = VB_ARRAY_A; i <= VB_ARRAY_B; i++)
        if (!vb_stream_upload(&state->stream, &state->workload->buffers[i], state->data.data[i],
                              state->workload->plan.buffers[i].size, error))
            return false;
    return true;
}

static bool dispatch(struct offload_state *state, bool timestamped, struct vb_error *error) {
    VkCommandBuffer commands = vb_stream_commands(&state->stream, error);
    if (!commands)
        return false;
    if (timestamped)
        vb_commands_timestamp_start(state->stream.gpu, commands);
    vb_workload_record_iterations(state->workload, commands, 1);
    if (timestamped)
        vb_commands_timestamp_end(state->stream.gpu, commands);
    return true;
}

static bool download(struct offload_state *state, struct vb_error *error) {
    if (!vb_stream_download(&state->stream, &state->workload->buffers[VB_ARRAY_C],
                            state->data.data[VB_ARRAY_C], state->workload->plan.buffers[VB_ARRAY_C].size,
                            error))
        return false;
    return vb_stream_finish(&state->stream, error);
}

// New memory on the device, and the staging buffer, may still hold what an earlier job left there. Poisoning
// them would touch pages whose first use is being timed. So each job gets inputs that no other in this
// process has had, and nothing that is left over can pass for a part of its work.
static void renew_inputs(struct vb_host_job *job, bool exact) {
    struct offload_state *state = job->state;
    state->data.seed = vb_hash(state->data.seed, &job->context->jobs, sizeof job->context->jobs);
    job->context->jobs++;
    state->data.exact = exact;
    memset(state->data.reference, 0, state->data.plan->reference_size);
    job->bench_case->bench->fill(&state->data);
    memset(state->data.data[VB_ARRAY_C], (uint8_t)VB_POISON, vb_arrays_size(state->data.plan));
}

// Poisons the device's arrays from `first` on.
static bool poison(struct offload_state *state, size_t first, struct vb_error *error) {
    VkCommandBuffer commands = vb_stream_commands(&state->stream, error);
    for (size_t i = first; commands && i < VB_ARRAYS; i++)
        vkCmdFillBuffer(commands, state->workload->buffers[i].handle, 0, VK_WHOLE_SIZE, VB_POISON);
    return commands && vb_stream_finish(&state->stream, error);
}

static bool verify(struct offload_state *state, const char *metric, struct vb_error *error) {
    if (state->data.bench_case->bench->verify(&state->data, error))
        return true;
    return vb_fail(error, error->code, "%s, from the job timed as %s", error->message, metric);
}

// Records the time since `*mark` as one part of the run, and moves the mark to now.
static void end_part(struct job_times *run, enum job_part part, double *mark) {
    double now = vb_now();
    run->parts[part] = now - *mark;
    run->total += now - *mark;
    *mark = now;
}

// Times the whole job. It waits at the end of each part, so that no part's time includes another's work.
static bool run_whole(struct vb_host_job *job, struct job_times *run, struct vb_error *error) {
    struct offload_state *state = job->state;
    struct vb_elapsed elapsed = {0};
    renew_inputs(job, false);
    double mark = vb_now();
    bool ok = vb_arrays_allocate(state->workload, error);
    end_part(run, ALLOCATE, &mark);
    ok = ok && upload(state, error);
    ok = ok && vb_stream_finish(&state->stream, error);
    end_part(run, UPLOAD, &mark);
    ok = ok && dispatch(state, true, error);
    ok = ok && vb_stream_finish_timed(&state->stream, &job->context->timer, &elapsed, error);
    end_part(run, DISPATCH, &mark);
    ok = ok && download(state, error);
    end_part(run, DOWNLOAD, &mark);
    if (!ok)
        return false;
    vb_arrays_free(state->workload);
    end_part(run, FREE, &mark);
    run->kernel = elapsed.device;
    return verify(state, "total", error);
}

// Times a job on arrays that are kept from one job to the next. A small job is then one submit.
static bool time_warm(struct offload_state *state, struct job_times *run, struct vb_error *error) {
    double start = vb_now();
    bool ok = upload(state, error);
    ok = ok && dispatch(state, false, error);
    ok = ok && download(state, error);
    run->total = vb_now() - start;
    return ok;
}

static bool run_warm(struct vb_host_job *job, struct job_times *run, struct vb_error *error) {
    renew_inputs(job, false);
    if (!time_warm(job->state, run, error))
        return false;
    return verify(job->state, "warm", error);
}

// The inputs are on the device already, and the output stays there until it is checked.
static bool run_resident(struct vb_host_job *job, struct job_times *run, struct vb_error *error) {
    struct offload_state *state = job->state;
    bool ok = poison(state, VB_ARRAY_C, error);
    double start = vb_now();
    ok = ok && dispatch(state, false, error);
    ok = ok && vb_stream_finish(&state->stream, error);
    run->total = vb_now() - start;
    // The job before this one had the same result, and left it in the staging buffer.
    uint64_t size = VB_MIN(vb_arrays_size(state->data.plan), 2 * VB_STREAM_PIECE);
    ok = ok && vb_staging_fill(&job->context->staging, (uint8_t)VB_POISON, size, error);
    ok = ok && download(state, error);
    return ok && verify(state, "resident", error);
}

// Runs the job several times and keeps the median run, so that the reported parts add up to its total.
static bool repeat(struct vb_host_job *job, job_runner *run_once, struct job_times *kept,
                   struct vb_error *error) {
    const struct vb_sampling *sampling = &job->context->settings.sampling;
    struct job_times runs[VB_MAX_SAMPLES] = {0};
    double totals[VB_MAX_SAMPLES];
    uint32_t taken = 0;
    double start = vb_now();
    do {
        if (!run_once(job, &runs[taken], error))
            return false;
        totals[taken] = runs[taken].total;
        taken++;
    } while (vb_offload_goes_on(sampling, taken, vb_now() - start));
    uint32_t warm_ups = VB_MIN((uint32_t)sampling->warm_ups, taken - 1), count = taken - warm_ups;
    *kept = runs[warm_ups + vb_index_of_rank(totals + warm_ups, count, (count - 1) / 2)];
    return true;
}

static void read_whole(const struct vb_host_job *job, const struct job_times *run,
                       struct vb_readings *readings) {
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

static bool sample(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct offload_state *state = job->state;
    struct job_times whole, warm, resident;
    bool ok = repeat(job, run_whole, &whole, error);
    ok = ok && vb_arrays_allocate(state->workload, error);
    // Poisoning touches every page, which an application that keeps its arrays pays for only once.
    ok = ok && poison(state, VB_ARRAY_A, error);
    ok = ok && repeat(job, run_warm, &warm, error);
    ok = ok && repeat(job, run_resident, &resident, error);
    if (!ok)
        return false;
    read_whole(job, &whole, readings);
    vb_read_time(readings, "warm", warm.total);
    vb_read_time(readings, "resident", resident.total);
    vb_read_fact(readings, "staged", !state->workload->buffers->mapped);
    vb_read_fact(readings, "memory_type", state->workload->buffers->memory_type);
    vb_arrays_free(state->workload);
    if (!vb_baseline_round(&state->baseline, &job->context->settings.sampling, readings, error))
        return false;
    // The first round reports the times that were taken once, in the set-up.
    if (state->first_job_ns <= 0)
        return true;
    if (job->context->settings.pipeline_cache[0])
        vb_read_missing(readings, "pipeline", "--pipeline-cache skips the cold compiles");
    else
        vb_read_time(readings, "pipeline", state->workload->pipelines[0].ns);
    vb_read_time(readings, "first_job", state->first_job_ns);
    state->first_job_ns = 0;
    return true;
}

static bool sample_with_blas(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    struct offload_state *state = job->state;
    if (!sample(job, readings, error))
        return false;
    if (!job->primary_only)
        vb_blas_round(&state->blas, job, readings);
    return true;
}

static bool setup(struct vb_host_job *job, struct vb_error *error) {
    struct offload_state *state = job->state;
    const struct vb_offload *offload = (const struct vb_offload *)job->bench_case->bench->host;
    *state = (struct offload_state){
        .workload = &job->workload,
        .stream = {&job->context->gpu, &job->context->staging.buffer},
        .baseline = {offload->loop, &state->data, job->bench_case->value[VB_OFFLOAD_N]},
    };
    if (!vb_host_arrays_create(&state->data, &job->workload.plan, job->context->settings.seed, error))
        return false;
    // The first job has exact inputs if the plan asks for them. Some drivers compile during it.
    struct job_times first = {0};
    renew_inputs(job, state->data.plan->exact_pass);
    uint32_t salt = job->context->settings.pipeline_cache[0] ? VB_NO_SALT : vb_fresh_salt();
    bool ok = vb_workload_compile(state->workload, salt, error);
    ok = ok && vb_workload_allocate_sets(state->workload, error);
    ok = ok && vb_arrays_allocate(state->workload, error);
    ok = ok && poison(state, VB_ARRAY_A, error);
    ok = ok && time_warm(state, &first, error);
    ok = ok && job->bench_case->bench->verify(&state->data, error);
    if (!ok)
        return false;
    vb_arrays_free(state->workload);
    state->first_job_ns = first.total;
    vb_baseline_predict(&state->baseline);
    return true;
}

static void teardown(struct vb_host_job *job) {
    struct offload_state *state = job->state;
    vb_stream_destroy(&state->stream);
    vb_host_arrays_destroy(&state->data);
}

#define HOST .state_size = sizeof(struct offload_state), .costly = true, .setup = setup, .teardown = teardown

const struct vb_offload vb_add_offload = {{HOST, .sample = sample}, vb_loop_add};
const struct vb_offload vb_matmul_offload = {
    {HOST, .sample = sample_with_blas, .in_fresh_process = vb_blas_sample, .fresh_is_optional = true},
    vb_loop_matmul};
