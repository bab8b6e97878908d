#include "harness/host.h"

#include "harness/warm_up.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The progress bar assumes this time for a round that is too costly to try out.
#define COSTLY_ROUND (250 * VB_MS)

static bool is_costly(const struct vb_host_bench *host) {
    return host->costly || host->in_fresh_process;
}

bool vb_host_fresh(struct vb_host_job *job, const struct vb_subprocess_request *subprocess,
                   struct vb_readings *readings, struct vb_error *error) {
    return job->context->run_fresh(job->bench_case, &job->context->settings, subprocess, readings, error);
}

bool vb_host_sample_fresh(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error) {
    return vb_host_fresh(job, &(struct vb_subprocess_request){.salt = vb_fresh_salt()}, readings, error);
}

static bool take_sample(struct vb_host_job *job, bool checking, struct vb_readings *readings,
                        struct vb_error *error) {
    const struct vb_bench *bench = job->bench_case->bench;
    vb_cool_down(job->context);
    readings->count = 0;
    job->checking = checking;
    if (!bench->host->sample(job, readings, error))
        return false;
    const struct vb_reading *primary = vb_readings_find(readings, bench->primary);
    if (primary && primary->value > 0 && isfinite(primary->value))
        return true;
    return vb_fail(error, VB_ERR_DRIVER, "the clock failed: it gave no time for %s", bench->primary);
}

bool vb_host_instance_prepare(struct vb_host_instance *instance, struct vb_context *context,
                              const struct vb_case *bench_case, struct vb_record *record, double *round_ns,
                              struct vb_error *error) {
    const struct vb_host_bench *host = bench_case->bench->host;
    struct vb_host_job *job = &instance->job;
    *instance = (struct vb_host_instance){.job = {context, &instance->plan.config, &instance->plan}};
    if (host->in_fresh_process && !context->run_fresh)
        return vb_fail_skip(error, "it needs a fresh process", "this run is in-process");
    if (!vb_plan_build(&instance->plan, bench_case, &context->caps, error))
        return false;
    if (!vb_case_record(job->bench_case, record, error))
        return false;
    job->state = calloc(1, host->state_size + 1);
    if (!job->state)
        return vb_fail_memory(error);
    if (host->setup && !host->setup(job, error))
        return false;
    *round_ns = COSTLY_ROUND;
    if (is_costly(host))
        return true;
    struct vb_readings readings;
    if (!take_sample(job, true, &readings, error))
        return false;
    const struct vb_sampling *sampling = &context->settings.sampling;
    *round_ns = vb_readings_find(&readings, record->primary)->value *
                (double)(sampling->warm_ups + sampling->samples);
    return true;
}

static bool store(struct vb_record *record, const struct vb_reading *reading, const double *samples,
                  size_t count) {
    if (reading->kind == VB_READING_FACT)
        return vb_values_set_number(&record->details.observed, reading->name, reading->value);
    if (reading->kind == VB_READING_MISSING)
        return vb_values_set_text(&record->details.unmeasured, reading->name, reading->text);
    if (!(reading->value >= 0 && isfinite(reading->value)))
        return vb_values_set_text(&record->details.unmeasured, reading->name, "its time was impossible");
    struct vb_metric *metric = vb_record_metric(record, reading->name, "ns", reading->clock);
    if (metric && reading->text[0])
        VB_COPY(metric->note, reading->text);
    return metric && vb_metric_add_round(metric, samples, count);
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

size_t vb_index_of_rank(const double *values, size_t count, size_t rank) {
    for (size_t i = 0; i < count; i++) {
        size_t below = 0;
        for (size_t j = 0; j < count; j++)
            below += values[j] < values[i] || (values[j] == values[i] && j < i);
        if (below == rank)
            return i;
    }
    return 0;
}

// A metric that only some rounds could measure keeps their samples, and gets a note on why the others could
// not.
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

static bool sample_round(struct vb_host_job *job, bool last, struct vb_readings *taken,
                         struct vb_record *record, struct vb_error *error) {
    bool costly = is_costly(job->bench_case->bench->host);
    const struct vb_sampling *sampling = &job->context->settings.sampling;
    size_t warm_ups = costly ? 0 : sampling->warm_ups, count = costly ? 1 : sampling->samples;
    double primary[VB_MAX_SAMPLES] = {0};
    for (uint32_t i = 0; i < warm_ups; i++)
        if (!take_sample(job, false, taken, error))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!take_sample(job, costly || (last && i + 1 == count), &taken[i], error))
            return false;
        primary[i] = vb_readings_find(&taken[i], record->primary)->value;
    }
    const struct vb_readings *kept = &taken[vb_index_of_rank(primary, count, count / 2)];
    size_t place = 0;
    for (const struct vb_reading *reading = kept->list; reading < kept->list + kept->count; reading++) {
        bool is_primary = !strcmp(reading->name, record->primary);
        if (!store(record, reading, is_primary ? primary : &reading->value, is_primary ? count : 1))
            return vb_fail_memory(error);
        if (reading->kind != VB_READING_FACT)
            place = put_in_order(record, reading->name, place);
    }
    return true;
}

bool vb_host_instance_round(struct vb_host_instance *instance, bool last, struct vb_record *record,
                            struct vb_error *error) {
    struct vb_readings *taken = calloc(VB_MAX_SAMPLES, sizeof *taken);
    if (!taken)
        return vb_fail_memory(error);
    bool ok = sample_round(&instance->job, last, taken, record, error);
    free(taken);
    if (ok && last) {
        record->status = instance->job.bench_case->bench->host->verifies ? VB_VERIFIED : VB_UNCHECKED;
        record->batch = 1;
        note_missing_rounds(record);
    }
    return ok;
}

bool vb_host_instance_take(struct vb_host_instance *instance, struct vb_elapsed *sample,
                           struct vb_error *error) {
    struct vb_host_job *job = &instance->job;
    bool costly = is_costly(job->bench_case->bench->host);
    struct vb_readings readings;
    for (uint32_t i = 0; i <= (costly ? 0 : job->context->settings.sampling.warm_ups); i++)
        if (!take_sample(job, costly, &readings, error))
            return false;
    *sample =
        (struct vb_elapsed){.host = vb_readings_find(&readings, job->bench_case->bench->primary)->value};
    return true;
}

bool vb_host_instance_check(struct vb_host_instance *instance, struct vb_error *error) {
    struct vb_readings readings;
    if (is_costly(instance->job.bench_case->bench->host))
        return true; // every sample was already checked
    return take_sample(&instance->job, true, &readings, error);
}

void vb_host_instance_destroy(struct vb_host_instance *instance) {
    if (instance->job.state && instance->job.bench_case->bench->host->teardown)
        instance->job.bench_case->bench->host->teardown(&instance->job);
    free(instance->job.state);
    *instance = (struct vb_host_instance){0};
}
