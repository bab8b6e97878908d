#include "result/result.h"

#include "base/stats.h"
#include "result/drift.h"
#include "result/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const vb_status_names[] = {"verified", "unchecked", "skipped", "wrong", "failed"};
const char *const vb_clock_names[] = {"host", "device"};

bool vb_metric_add_round(struct vb_metric *metric, const double *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double *sample = VB_APPEND(metric->samples, metric->sample_count, NULL);
        if (!sample)
            return false;
        *sample = vb_round5(samples[i]);
    }
    size_t *end = VB_APPEND(metric->round_ends, metric->round_count, NULL);
    if (!end)
        return false;
    *end = metric->sample_count;
    return true;
}

// A figure has no way to report that memory ran out. So it takes none from the heap, unless its file has more
// rounds, or more samples in a round, than a run can take.
enum { STACK_VALUES = 1024 };

bool vb_metric_round_medians(const struct vb_metric *metric, double *medians) {
    double stack[STACK_VALUES];
    for (size_t round = 0, start = 0; round < metric->round_count; start = metric->round_ends[round++]) {
        size_t count = metric->round_ends[round] - start;
        double *sorted = count <= STACK_VALUES ? stack : malloc(count * sizeof *sorted);
        if (!sorted)
            return false;
        memcpy(sorted, metric->samples + start, count * sizeof *sorted);
        medians[round] = vb_median(sorted, count);
        if (sorted != stack)
            free(sorted);
    }
    return true;
}

struct vb_figure vb_metric_figure(const struct vb_metric *metric) {
    struct vb_figure figure = {0};
    if (!metric || !metric->round_count)
        return figure;
    double stack[STACK_VALUES];
    double *medians =
        metric->round_count <= STACK_VALUES ? stack : malloc(metric->round_count * sizeof *medians);
    if (medians && vb_metric_round_medians(metric, medians)) {
        figure.drifting = vb_drifts(medians, metric->round_count); // before they are sorted
        figure.median = vb_median(medians, metric->round_count);
        figure.spread = vb_spread(medians, metric->round_count);
        figure.rounds = metric->round_count;
        figure.by_host = metric->by_host;
    }
    if (medians != stack)
        free(medians);
    return figure;
}

struct vb_metric *vb_record_find(const struct vb_record *record, const char *name) {
    for (size_t i = 0; i < record->metric_count; i++)
        if (!strcmp(record->metrics[i].name, name))
            return &record->metrics[i];
    return NULL;
}

struct vb_metric *vb_record_metric(struct vb_record *record, const char *name, const char *unit,
                                   enum vb_clock clock) {
    struct vb_metric *metric = vb_record_find(record, name);
    if (metric)
        return metric;
    metric = VB_APPEND(record->metrics, record->metric_count, NULL);
    if (!metric)
        return NULL;
    VB_COPY(metric->name, name);
    VB_COPY(metric->unit, unit);
    metric->clock = clock;
    return metric;
}

static void metric_free(struct vb_metric *metric) {
    free(metric->samples);
    free(metric->round_ends);
}

void vb_record_remove(struct vb_record *record, const char *name) {
    struct vb_metric *metric = vb_record_find(record, name);
    if (!metric)
        return;
    metric_free(metric);
    size_t after = --record->metric_count - (size_t)(metric - record->metrics);
    memmove(metric, metric + 1, after * sizeof *metric);
}

void vb_record_clear_metrics(struct vb_record *record) {
    for (size_t i = 0; i < record->metric_count; i++)
        metric_free(&record->metrics[i]);
    free(record->metrics);
    record->metrics = NULL;
    record->metric_count = 0;
}

bool vb_record_measured(const struct vb_record *record) {
    return record->status == VB_VERIFIED || record->status == VB_UNCHECKED;
}

struct vb_figure vb_record_figure(const struct vb_record *record, const char *name) {
    if (!vb_record_measured(record))
        return (struct vb_figure){0};
    return vb_metric_figure(vb_record_find(record, name ? name : record->primary));
}

double vb_record_rate(const struct vb_record *record) {
    double ns = vb_record_figure(record, NULL).median;
    double rate = ns > 0 ? record->work / ns * VB_SECOND : 0;
    return isfinite(rate) ? rate : 0;
}

void vb_record_free(struct vb_record *record) {
    vb_record_clear_metrics(record);
    vb_schema_free(vb_details_fields, &record->details);
    json_decref(record->unread);
    *record = (struct vb_record){0};
}

struct vb_record *vb_result_add(struct vb_result *result) {
    return VB_APPEND(result->records, result->record_count, NULL);
}

size_t vb_result_count(const struct vb_result *result, enum vb_status status) {
    size_t count = 0;
    for (size_t i = 0; i < result->record_count; i++)
        count += result->records[i].status == status;
    return count;
}

const struct vb_record *vb_result_case(const struct vb_result *result, const char *id) {
    for (size_t i = 0; i < result->record_count; i++)
        if (!strcmp(result->records[i].id, id))
            return &result->records[i];
    return NULL;
}

const struct vb_record *vb_result_find(const struct vb_result *result, const char *selector,
                                       const struct vb_record *previous) {
    const struct vb_record *unmeasured = NULL;
    for (size_t i = previous ? (size_t)(previous - result->records) + 1 : 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!vb_id_selects(record->id, selector))
            continue;
        if (vb_record_measured(record))
            return record;
        if (!unmeasured)
            unmeasured = record;
    }
    return unmeasured;
}

void vb_result_free(struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++)
        vb_record_free(&result->records[i]);
    free(result->records);
    for (size_t i = 0; i < result->ceilings.count; i++)
        vb_record_free(&result->ceilings.list[i]);
    free(result->ceilings.list);
    vb_header_free(&result->header);
    *result = (struct vb_result){0};
}
