#include "harness/bench_instance.h"

#include "base/stats.h"
#include "base/system.h"
#include "harness/host.h"
#include "harness/sensing.h"

#include <math.h>
#include <stdlib.h>

// A large batch gains little if each iteration has its own reset and timestamps, as with cold caches.
enum { MAX_BATCH = 4096, MAX_GROWTH = 32, MAX_ISOLATED_BATCH = 8 };

// Restoring buffers can cost far more than an iteration, so a batch grows only until both take this long.
#define RESTORING_SAMPLE (8 * VB_MS)

// A driver whose cache keeps nothing compiles in full each time, so that is timed only in the first rounds.
#define SLOW_CREATION (10 * VB_MS)
enum { SLOW_CREATION_ROUNDS = 3 };

// A probe this slow may get a larger case skipped, so it is repeated after a warm-up.
#define DECISIVE_PROBE (8 * VB_MS)

// This metric holds the samples on the host's clock, in case the device's turns out to be useless.
#define HOST_EXECUTE "execute_host"

struct vb_bench_instance {
    struct vb_context *context;
    bool on_host;
    struct vb_host_job host;
    struct vb_kernel kernel;
    struct vb_warm_up warm_up;
    struct vb_condition_log conditions;
    struct vb_record record;
    uint32_t rounds_done, invalid_samples;
    double cached_ns;
    enum vb_feedback cached_feedback;
    bool out_of_memory; // a sample could not be stored, which fails the round
};

static void add_round(struct vb_bench_instance *instance, const char *name, enum vb_clock clock,
                      const double *samples, size_t count) {
    struct vb_metric *metric = vb_record_metric(&instance->record, name, "ns", clock);
    if (!metric || (count && !vb_metric_add_round(metric, samples, count)))
        instance->out_of_memory = true;
}

static void add_host_time(struct vb_bench_instance *instance, const char *name, double ns) {
    add_round(instance, name, VB_CLOCK_HOST, &ns, 1);
}

// Gives the faster of two samples, so that one interruption does not decide anything.
static bool estimate_iteration(struct vb_kernel *kernel, double *ns, struct vb_error *error) {
    struct vb_elapsed samples[2];
    for (size_t i = 0; i < 2; i++)
        if (!vb_kernel_sample(kernel, &samples[i], error))
            return false;
    *ns = VB_MAX(VB_MIN(vb_elapsed_best(samples[0]), vb_elapsed_best(samples[1])), 1);
    return true;
}

// Grows the kernel's batch until a sample is long enough. It never makes the batch smaller.
static bool choose_batch(struct vb_kernel *kernel, struct vb_pace *pace, struct vb_error *error) {
    const struct vb_settings *settings = &kernel->context->settings;
    const struct vb_sampling *sampling = &settings->sampling;
    uint32_t limit = settings->sampling.cold_cache ? MAX_ISOLATED_BATCH : MAX_BATCH;
    bool restores = vb_plan_restores(&kernel->workload.plan);
    for (uint32_t first = VB_MAX(kernel->batch, 1), batch = first;;) {
        if (!vb_kernel_set_batch(kernel, batch, error))
            return false;
        if (sampling->sample_ns <= 0)
            return true;
        double start = vb_now();
        if (!estimate_iteration(kernel, &pace->iteration_ns, error))
            return false;
        double sample_cost = (vb_now() - start) / 2;
        pace->round_ns = sample_cost * ((double)(sampling->warm_ups + sampling->samples) + 1.0 / batch);
        if (batch == first && restores)
            limit = (uint32_t)fmax(first, fmin(MAX_ISOLATED_BATCH, first * RESTORING_SAMPLE / sample_cost));
        if (pace->iteration_ns * batch >= sampling->sample_ns || batch == limit)
            return true;
        double wanted = ceil(1.1 * sampling->sample_ns / pace->iteration_ns);
        batch = (uint32_t)VB_MIN(wanted, VB_MIN(batch * MAX_GROWTH, limit));
    }
}

// Verifies the kernel's output. For a user's shader, it also records what else the checks have shown.
static bool verify(struct vb_bench_instance *instance, struct vb_error *error) {
    struct vb_kernel *kernel = &instance->kernel;
    if (!vb_kernel_verify(kernel, error))
        return false;
    return vb_output_log_describe(&kernel->output_log, &kernel->job, &instance->record.details) ||
           vb_fail_memory(error);
}

static bool run_checked(struct vb_bench_instance *instance, bool exact, struct vb_launch_times *launch,
                        struct vb_error *error) {
    struct vb_kernel *kernel = &instance->kernel;
    bool ok = vb_kernel_load(kernel, exact, error);
    ok = ok && vb_kernel_launch(kernel, launch, error);
    return ok && verify(instance, error);
}

static bool measure_first_use(struct vb_bench_instance *instance, struct vb_error *error) {
    struct vb_kernel *kernel = &instance->kernel;
    const struct vb_plan *plan = &kernel->workload.plan;
    double compile_ns = 0;
    for (uint32_t i = 0; i < plan->program_count; i++)
        compile_ns += kernel->workload.pipelines[i].ns;
    if (kernel->salt != VB_NO_SALT && plan->program_count)
        add_host_time(instance, "pipeline", compile_ns);
    struct vb_launch_times first, second;
    if (!run_checked(instance, plan->exact_pass, &first, error))
        return false;
    if (!plan->on_host)
        add_host_time(instance, "first_dispatch", first.round_trip);
    return !plan->exact_pass || run_checked(instance, false, &second, error);
}

static bool prepare_kernel(struct vb_bench_instance *instance, const struct vb_case *bench_case,
                           struct vb_pace *pace, struct vb_error *error) {
    uint32_t salt = instance->context->settings.pipeline_cache[0] ? VB_NO_SALT : vb_fresh_salt();
    struct vb_kernel *kernel = &instance->kernel;
    bool ok = vb_kernel_create(kernel, instance->context, bench_case, salt, error);
    ok = ok && vb_case_record(&kernel->workload.plan.config, &instance->record, error);
    if (pace->batch) {
        ok = ok && vb_kernel_load(kernel, false, error);
        return ok && vb_kernel_set_batch(kernel, pace->batch, error);
    }
    ok = ok && measure_first_use(instance, error);
    return ok && choose_batch(kernel, pace, error);
}

struct vb_bench_instance *vb_bench_instance_create(struct vb_context *context,
                                                   const struct vb_case *bench_case, struct vb_pace *pace,
                                                   struct vb_error *error) {
    struct vb_bench_instance *instance = calloc(1, sizeof *instance);
    if (!instance) {
        vb_error_memory(error);
        return NULL;
    }
    instance->context = context;
    instance->on_host = bench_case->bench->host;
    instance->warm_up.settled_ns = pace->settled_ns;
    bool ok;
    if (instance->on_host)
        ok = vb_host_prepare(&instance->host, context, bench_case, &instance->record, &pace->round_ns, error);
    else
        ok = prepare_kernel(instance, bench_case, pace, error);
    if (ok)
        return instance;
    vb_bench_instance_destroy(instance);
    return NULL;
}

bool vb_bench_instance_take(struct vb_bench_instance *instance, struct vb_elapsed *sample,
                            struct vb_pace *pace, struct vb_error *error) {
    if (instance->on_host)
        return vb_host_take(&instance->host, sample, error);
    uint32_t earlier_warm_ups = instance->warm_up.count;
    if (!vb_warm_up(&instance->kernel, &instance->warm_up, error))
        return false;
    pace->settled_ns = instance->warm_up.settled_ns;
    // The output of a warm-up must not pass for that of the timed commands.
    if (instance->warm_up.count > earlier_warm_ups && !vb_kernel_poison(&instance->kernel, error))
        return false;
    for (uint32_t i = 0; i <= instance->context->settings.sampling.warm_ups; i++)
        if (!vb_kernel_sample(&instance->kernel, sample, error))
            return false;
    return true;
}

bool vb_bench_instance_check(struct vb_bench_instance *instance, struct vb_error *error) {
    if (instance->on_host)
        return vb_host_check(&instance->host, error);
    return verify(instance, error);
}

static bool measure_execute(struct vb_bench_instance *instance, struct vb_error *error) {
    const struct vb_sampling *sampling = &instance->kernel.context->settings.sampling;
    double host[VB_MAX_SAMPLES], device[VB_MAX_SAMPLES];
    size_t taken = 0, valid = 0;
    for (uint32_t i = 0; i < sampling->warm_ups + sampling->samples; i++) {
        struct vb_elapsed iteration;
        if (!vb_kernel_sample(&instance->kernel, &iteration, error))
            return false;
        vb_context_show_life(instance->context, i);
        if (i < sampling->warm_ups)
            continue;
        host[taken++] = iteration.host;
        if (iteration.device > 0)
            device[valid++] = iteration.device;
    }
    instance->invalid_samples += (uint32_t)(taken - valid);
    add_round(instance, "execute", VB_CLOCK_DEVICE, device, valid);
    add_round(instance, HOST_EXECUTE, VB_CLOCK_HOST, host, taken);
    return true;
}

static bool measure_cached_creation(struct vb_bench_instance *instance, struct vb_error *error) {
    struct vb_workload *workload = &instance->kernel.workload;
    if (!workload->plan.program_count ||
        (instance->cached_ns > SLOW_CREATION && instance->rounds_done > SLOW_CREATION_ROUNDS))
        return true;
    instance->cached_ns = 0;
    for (uint32_t i = 0; i < workload->plan.program_count; i++) {
        struct vb_pipeline again;
        struct vb_pipeline_params params = {&workload->plan.programs[i], instance->kernel.salt,
                                            workload->gpu->cache};
        if (!vb_pipeline_create(workload->gpu, &again, params, error))
            return false;
        instance->cached_ns += again.ns;
        instance->cached_feedback = again.feedback;
        VB_DESTROY(workload->gpu, vkDestroyPipeline, &again.handle);
    }
    add_host_time(instance, "pipeline_cached", instance->cached_ns);
    return true;
}

// Keeps the device's samples as "execute", or the host's if at least half of the device's were invalid.
static void choose_clock(struct vb_bench_instance *instance) {
    struct vb_record *record = &instance->record;
    struct vb_metric *metric = vb_record_find(record, "execute");
    if (metric->sample_count > instance->invalid_samples) {
        metric->invalid = instance->invalid_samples;
        vb_record_remove(record, HOST_EXECUTE);
        return;
    }
    vb_record_remove(record, "execute");
    metric = vb_record_find(record, HOST_EXECUTE);
    const char *distrust = instance->kernel.timer->distrust;
    VB_COPY(metric->name, "execute");
    if (instance->kernel.workload.plan.on_host)
        return; // the host does the work, so its clock is the right one
    metric->by_host = true;
    VB_FORMAT(metric->note, "timed by the host's clock, which includes the submit: %s",
              distrust[0] ? distrust : "most of the device's timestamps were impossible");
}

static void add_details(struct vb_bench_instance *instance) {
    static const char *const feedback_names[] = {"unconfirmed", "miss", "hit"};
    const struct vb_kernel *kernel = &instance->kernel;
    const struct vb_workload *workload = &kernel->workload;
    struct vb_details *details = &instance->record.details;
    details->has_observed = true;
    if (instance->warm_up.count) {
        details->warm_up.ns = vb_round5(instance->warm_up.total_ns);
        details->warm_up.count = instance->warm_up.count;
        details->warm_up.settled = !instance->warm_up.reached_limit;
    }
    details->working_set = vb_plan_bytes(&workload->plan);
    details->has_working_set = true;
    for (uint32_t i = 0; !details->has_memory_type && i < workload->plan.buffer_count; i++) {
        details->has_memory_type = workload->buffers[i].handle != VK_NULL_HANDLE;
        details->memory_type = workload->buffers[i].memory_type;
    }
    if (!workload->plan.program_count)
        return;
    VB_COPY(details->spirv, vb_plan_hash(&workload->plan).text);
    VB_COPY(details->cache.first, feedback_names[workload->pipelines[0].feedback]);
    VB_COPY(details->cache.again, feedback_names[instance->cached_feedback]);
    if (kernel->salt == VB_NO_SALT)
        vb_values_set_text(&details->unmeasured, "pipeline", "--pipeline-cache skips the cold compiles");
    vb_statistics_record(instance->context, &workload->plan, &instance->record);
}

// Adds the notes that a reader needs in order to trust the figures.
static void add_caveats(struct vb_bench_instance *instance) {
    struct vb_record *record = &instance->record;
    const struct vb_plan *plan = &instance->kernel.workload.plan;
    struct vb_metric *compile = vb_record_find(record, "pipeline");
    struct vb_metric *execute = vb_record_find(record, "execute");
    double query_ns = instance->kernel.timer->query_pair_ns;
    bool surely_cold = true;
    for (uint32_t i = 0; i < plan->program_count; i++)
        surely_cold &= plan->programs[i].reads_salt;
    if (compile && !surely_cold) {
        VB_COPY(compile->note,
                "taken once, and not confirmed to be cold: a driver may know the shader's code");
        VB_COPY(record->details.cache.cold, "unconfirmed");
    }
    if (vb_plan_restores(plan) && !execute->note[0] && vb_metric_figure(execute).median < 10 * query_ns)
        VB_FORMAT(execute->note,
                  "each iteration has its own timestamps, which take %s with nothing between them",
                  vb_show_time(query_ns).text);
    if (plan->on_host && instance->context->settings.sampling.cold_cache)
        VB_COPY(execute->note, "the host makes this copy, and --cold-cache evicts only the device's caches");
    record->details.loop_limit = plan->loop_limit;
}

static void finish_kernel(struct vb_bench_instance *instance) {
    struct vb_record *record = &instance->record;
    const struct vb_plan *plan = &instance->kernel.workload.plan;
    record->status = plan->config.bench->verify && !plan->unchecked ? VB_VERIFIED : VB_UNCHECKED;
    if (vb_output_log_proves_nothing(&instance->kernel.output_log, &instance->kernel.job))
        record->status = VB_UNCHECKED;
    record->batch = instance->kernel.batch;
    choose_clock(instance);
    add_details(instance);
    add_caveats(instance);
}

// Returns whether `verify` reports a metric, in which case every round is verified.
static bool measures_itself(const struct vb_job *job) {
    for (size_t i = 0; i < job->readings.count; i++)
        if (job->readings.list[i].kind == VB_READING_METRIC)
            return true;
    return false;
}

static bool verify_round(struct vb_bench_instance *instance, struct vb_error *error) {
    struct vb_readings *readings = &instance->kernel.job.readings;
    readings->count = 0;
    if (!verify(instance, error))
        return false;
    for (size_t i = 0; i < readings->count; i++)
        if (!vb_reading_store(&instance->record, &readings->list[i], &readings->list[i].value, 1))
            return vb_fail_memory(error);
    return true;
}

static bool warm_up_for_round(struct vb_bench_instance *instance, struct vb_error *error) {
    struct vb_kernel *kernel = &instance->kernel;
    if (!vb_warm_up(kernel, &instance->warm_up, error))
        return false;
    // The batch was chosen before the first warm-up. If that raised the clock, the samples are now too short.
    double sample_ns = instance->warm_up.settled_ns * kernel->batch;
    if (instance->rounds_done == 1 && !kernel->workload.plan.on_host && sample_ns > 0 &&
        sample_ns < kernel->context->settings.sampling.sample_ns)
        return choose_batch(kernel, &(struct vb_pace){0}, error);
    return true;
}

// A profiler is to see only the timed iteration, so then the sensors get no submit of their own.
static bool reads_under_load(const struct vb_bench_instance *instance) {
    return !instance->on_host && instance->context->settings.sampling.sample_ns > 0;
}

static bool kernel_round(struct vb_bench_instance *instance, bool last, struct vb_error *error) {
    struct vb_kernel *kernel = &instance->kernel;
    struct vb_launch_times launch = {0};
    bool verified = last || measures_itself(&kernel->job);
    if (!warm_up_for_round(instance, error))
        return false;
    if (reads_under_load(instance) && !vb_sense_under_load(kernel, &instance->conditions, error))
        return false;
    // No timed work may follow the last check, so that round's launch comes first, after its own warm-up.
    for (uint32_t i = 0; last && i <= instance->context->settings.sampling.warm_ups; i++)
        if (!vb_kernel_launch(kernel, &launch, error))
            return false;
    // Without the poison, the output of an earlier run could pass for that of the timed commands.
    if (verified && !vb_kernel_poison(kernel, error))
        return false;
    if (!measure_execute(instance, error))
        return false;
    if (verified && !verify_round(instance, error))
        return false;
    if (!last && !vb_kernel_launch(kernel, &launch, error))
        return false;
    if (!kernel->workload.plan.on_host) {
        add_host_time(instance, "record", launch.record);
        add_host_time(instance, "submit", launch.call);
        add_host_time(instance, "round_trip", launch.round_trip);
    }
    if (!measure_cached_creation(instance, error))
        return false;
    if (instance->out_of_memory)
        return vb_fail_memory(error);
    if (last)
        finish_kernel(instance);
    if (instance->context->gpu.lost)
        return vb_fail(error, VB_ERR_LOST, "the device was lost in %s", instance->context->gpu.lost);
    return true;
}

bool vb_bench_instance_round(struct vb_bench_instance *instance, struct vb_error *error) {
    struct vb_record *record = &instance->record;
    bool last = ++instance->rounds_done == instance->context->settings.sampling.rounds;
    if (instance->on_host && !vb_host_round(&instance->host, last, record, error))
        return false;
    if (!instance->on_host && !kernel_round(instance, last, error))
        return false;
    if (!reads_under_load(instance))
        vb_condition_log_add(&instance->conditions, &instance->context->sensors);
    if (!last)
        return true;
    record->details.conditions = vb_condition_log_summary(&instance->conditions);
    for (size_t i = 0; i < record->metric_count; i++)
        if (record->metrics[i].round_count == 1 && !record->metrics[i].note[0])
            VB_COPY(record->metrics[i].note, "taken once: noise unknown");
    if (!instance->context->settings.sampling.energy)
        return true;
    return vb_sense_energy(instance->on_host ? NULL : &instance->kernel, record, error);
}

const struct vb_record *vb_bench_instance_record(const struct vb_bench_instance *instance) {
    return &instance->record;
}

void vb_bench_instance_destroy(struct vb_bench_instance *instance) {
    if (!instance)
        return;
    if (instance->on_host)
        vb_host_destroy(&instance->host);
    else
        vb_kernel_destroy(&instance->kernel);
    vb_condition_log_free(&instance->conditions);
    vb_record_free(&instance->record);
    free(instance);
}

bool vb_bench_instance_probe(struct vb_context *context, const struct vb_case *bench_case, double *ns,
                             struct vb_error *error) {
    struct vb_kernel kernel;
    bool ok = vb_kernel_create(&kernel, context, bench_case, VB_NO_SALT, error);
    ok = ok && vb_kernel_load(&kernel, false, error);
    ok = ok && vb_kernel_set_batch(&kernel, 1, error);
    ok = ok && estimate_iteration(&kernel, ns, error);
    if (ok && *ns >= DECISIVE_PROBE && context->settings.sampling.warm_up_ns > 0) {
        ok = vb_warm_up(&kernel, &(struct vb_warm_up){0}, error);
        ok = ok && estimate_iteration(&kernel, ns, error);
    }
    vb_kernel_destroy(&kernel);
    return ok;
}
