#include "harness/host.h"

#include "base/system.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The progress bar assumes this time for a round that is too costly to try out.
#define COSTLY_ROUND (250 * VB_MS)

// By this time after its last work, a GPU has lowered its clock again.
#define COOL_DOWN (250 * VB_MS)

static bool is_costly(const struct vb_host_job *job) {
    return job->bench_case->bench->host->costly || job->bench_case->bench->host->in_fresh_process;
}

bool vb_host_fresh(struct vb_host_job *job, const struct vb_subprocess_request *subprocess,
                   struct vb_readings *readings, struct vb_error *error) {
    return job->context->run_fresh(job->bench_case, &job->context->settings, subprocess, readings, error);
}

bool vb_host_sample_fresh(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    return vb_host_fresh(job, &(struct vb_subprocess_request){.salt = vb_fresh_salt()}, readings, error);
}

// Takes one sample into job->readings. Returns its primary time, or 0 on failure.
static double take_sample(struct vb_host_job *job, bool checking, struct vb_error *error) {
    const struct vb_bench *bench = job->bench_case->bench;
    // A host benchmark needs an idle device, so it waits until the last warm-up has worn off.
    double left_ns = job->context->warmed_at + job->context->busy_ns + COOL_DOWN - vb_now();
    if (job->context->warmed_at > 0 && left_ns > 0)
        vb_sleep(left_ns);
    job->readings.count = 0;
    job->checking = checking || is_costly(job);
    if (!bench->host->sample(job, &job->readings, error))
        return 0;
    const struct vb_reading *primary = vb_readings_find(&job->readings, bench->primary);
    if (primary && primary->value > 0 && isfinite(primary->value))
        return primary->value;
    vb_error_set(error, VB_ERR_DRIVER, "the clock failed: it gave no time for %s", bench->primary);
    return 0;
}

static bool take_warm_ups(struct vb_host_job *job, struct vb_error *error) {
    for (uint32_t i = 0; !is_costly(job) && i < job->context->settings.sampling.warm_ups; i++)
        if (take_sample(job, false, error) == 0)
            return false;
    return true;
}

bool vb_host_prepare(struct vb_host_job *job, struct vb_context *context, const struct vb_case *bench_case,
                     struct vb_record *record, double *round_ns, struct vb_error *error) {
    const struct vb_host_bench *host = bench_case->bench->host;
    const struct vb_sampling *sampling = &context->settings.sampling;
    *job = (struct vb_host_job){context, &job->workload.plan.config, .workload.gpu = &context->gpu};
    if (host->in_fresh_process && !host->fresh_is_optional && !context->run_fresh)
        return vb_fail_skip(error, "it needs a fresh process", "this run is in-process");
    if (!vb_plan_build(&job->workload.plan, bench_case, &context->caps, error))
        return false;
    if (!vb_case_record(job->bench_case, record, error))
        return false;
    job->state = calloc(1, host->state_size + 1);
    if (!job->state)
        return vb_fail_memory(error);
    if (host->setup && !host->setup(job, error))
        return false;
    *round_ns = COSTLY_ROUND;
    if (!is_costly(job))
        *round_ns = take_sample(job, true, error) * (double)(sampling->warm_ups + sampling->samples);
    return *round_ns > 0;
}

// Keeps the metrics in the order of the readings, by moving one that earlier rounds lacked back to `place`.
// Returns the place for the next reading's metric.
static size_t put_in_order(struct vb_record *record, const char *name, size_t place) {
    const struct vb_metric *found = vb_record_find(record, name);
    if (!found)
        return place;
    size_t at = (size_t)(found - record->metrics);
    if (found->round_count > 1 || at < place)
        return VB_MAX(at + 1, place);
    struct vb_metric moved = *found;
    memmove(&record->metrics[place + 1], &record->metrics[place], (at - place) * sizeof moved);
    record->metrics[place] = moved;
    return place + 1;
}

static int by_value_and_place(const void *a, const void *b) {
    const double *x = *(const double *const *)a, *y = *(const double *const *)b;
    return *x != *y ? (*x > *y) - (*x < *y) : (x > y) - (x < y);
}

size_t vb_index_of_rank(const double *values, size_t count, size_t rank) {
    const double *sorted[VB_MAX_RANKED];
    assert(rank < count && count <= VB_MAX_RANKED);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &values[i];
    qsort((void *)sorted, count, sizeof *sorted, by_value_and_place);
    return (size_t)(sorted[rank] - values);
}

// A metric that only some rounds could measure keeps their samples, and a note says why the rest are missing.
static void note_missing_rounds(struct vb_record *record) {
    struct vb_values *unmeasured = &record->details.unmeasured;
    for (struct vb_metric *metric = record->metrics; metric < record->metrics + record->metric_count;
         metric++) {
        const char *reason = vb_values_text(unmeasured, metric->name);
        if (!reason)
            continue;
        VB_FORMAT(metric->note, "missing from some rounds: %s", reason);
        vb_values_remove(unmeasured, metric->name);
    }
}

// `taken` has room for the readings of `count` samples.
static bool take_round(struct vb_host_job *job, bool last, struct vb_readings *taken, size_t count,
                       struct vb_record *record, struct vb_error *error) {
    double primary[VB_MAX_SAMPLES] = {0};
    if (!take_warm_ups(job, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        primary[i] = take_sample(job, last && i + 1 == count, error);
        if (primary[i] == 0)
            return false;
        taken[i] = job->readings;
        vb_context_show_life(job->context, i);
    }
    const struct vb_readings *kept = &taken[vb_index_of_rank(primary, count, count / 2)];
    size_t place = 0;
    for (const struct vb_reading *reading = kept->list; reading < kept->list + kept->count; reading++) {
        bool is_primary = !strcmp(reading->name, record->primary);
        if (!vb_reading_store(record, reading, is_primary ? primary : &reading->value,
                              is_primary ? count : 1))
            return vb_fail_memory(error);
        if (reading->kind != VB_READING_FACT)
            place = put_in_order(record, reading->name, place);
    }
    if (last) {
        record->status = VB_VERIFIED;
        record->batch = 1;
        note_missing_rounds(record);
    }
    return true;
}

bool vb_host_round(struct vb_host_job *job, bool last, struct vb_record *record, struct vb_error *error) {
    size_t count = is_costly(job) ? 1 : job->context->settings.sampling.samples;
    // The readings of many samples are too large for the stack.
    struct vb_readings *taken = calloc(count, sizeof *taken);
    if (!taken)
        return vb_fail_memory(error);
    bool ok = take_round(job, last, taken, count, record, error);
    free(taken);
    return ok;
}

bool vb_host_take(struct vb_host_job *job, struct vb_elapsed *sample, struct vb_error *error) {
    job->primary_only = true;
    if (!take_warm_ups(job, error))
        return false;
    *sample = (struct vb_elapsed){.host = take_sample(job, false, error)};
    return sample->host > 0;
}

bool vb_host_check(struct vb_host_job *job, struct vb_error *error) {
    if (is_costly(job))
        return true; // every sample was already checked
    return take_sample(job, true, error) > 0;
}

void vb_host_destroy(struct vb_host_job *job) {
    if (job->state && job->bench_case->bench->host->teardown)
        job->bench_case->bench->host->teardown(job);
    vb_workload_destroy(&job->workload);
    free(job->state);
}
