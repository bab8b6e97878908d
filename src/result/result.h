// A run's results in memory. docs/result-format.md describes the same thing as a file.
#pragma once

#include "base/error.h"
#include "result/id.h"

#include <jansson.h>

#define VB_RESULT_FORMAT 1
#define VB_NAME_SIZE 48

enum vb_status { VB_VERIFIED, VB_UNCHECKED, VB_SKIPPED, VB_WRONG, VB_FAILED, VB_STATUS_COUNT };
enum vb_clock { VB_CLOCK_HOST, VB_CLOCK_DEVICE, VB_CLOCK_COUNT };

extern const char *const vb_status_names[VB_STATUS_COUNT];
extern const char *const vb_clock_names[VB_CLOCK_COUNT];

struct vb_metric {
    char name[VB_NAME_SIZE], unit[16];
    enum vb_clock clock;
    char note[200];   // what a reader must know about this figure; may be empty
    unsigned invalid; // samples left out because their timestamps were impossible
    double *samples;  // in time order
    size_t sample_count;
    size_t *round_ends; // round i is samples[round_ends[i - 1] .. round_ends[i])
    size_t round_count;
};

// The median of the round medians, and their interquartile range over it.
struct vb_figure {
    double median, spread;
    size_t rounds; // 0: there is no figure. 1: its spread is unknown
    bool drifting; // the rounds have a step or a trend
    bool by_host;  // the host's clock stood in for the device's, so the time includes the submit
};

// How the note of such a metric starts.
#define VB_BY_HOST "timed by the host's clock"

// Above this spread, a figure is flagged as noisy.
#define VB_NOISY_SPREAD 0.05

// One case of one run.
struct vb_record {
    char id[VB_ID_SIZE];
    unsigned revision, batch;
    enum vb_status status;
    char reason[400];
    double work; // 0 if the case has no rate
    char work_unit[16], primary[VB_NAME_SIZE];
    struct vb_metric *metrics;
    size_t metric_count;
    json_t *details; // every other key: axes, config, ...
};

struct vb_result {
    bool complete;
    json_t *header; // every other key: started, tool, host, device, findings, ...
    struct vb_record *records;
    size_t record_count;
};

// Adds a round of `count` > 0 finite samples, rounded as a file would hold them.
bool vb_metric_add_round(struct vb_metric *metric, const double *samples, size_t count);

// Writes round_count values. False if memory ran out.
bool vb_metric_round_medians(const struct vb_metric *metric, double *medians);

// `metric` may be NULL.
struct vb_figure vb_metric_figure(const struct vb_metric *metric);

struct vb_metric *vb_record_find(const struct vb_record *record, const char *name);

// Finds the metric, or adds it. The pointer lasts until the next one is added.
struct vb_metric *vb_record_metric(struct vb_record *record, const char *name, const char *unit,
                                   enum vb_clock clock);
void vb_record_remove(struct vb_record *record, const char *name);
void vb_record_clear_metrics(struct vb_record *record);

// Sets details[section][key]. It takes the reference to `value`, and fails if that is NULL.
bool vb_record_detail(struct vb_record *record, const char *section, const char *key, json_t *value);

// Whether the status is one that comes with figures.
bool vb_record_measured(const struct vb_record *record);

// Of the named metric, or of the primary one if `name` is NULL. Only a measured case has figures.
struct vb_figure vb_record_figure(const struct vb_record *record, const char *name);

// Work per second, or 0 if the case has no rate.
double vb_record_rate(const struct vb_record *record);

void vb_record_free(struct vb_record *record);

// Adds a zeroed record. The pointer lasts until the next one is added.
struct vb_record *vb_result_add(struct vb_result *result);
size_t vb_result_count(const struct vb_result *result, enum vb_status status);

// header[section][key], or header[key] if `section` is NULL. "" if that is absent or is not a string.
const char *vb_result_string(const struct vb_result *result, const char *section, const char *key);
json_t *vb_result_value(const struct vb_result *result, const char *section, const char *key);

// The same for a number; 0 if it is not one.
double vb_result_number(const struct vb_result *result, const char *section, const char *key);

void vb_result_free(struct vb_result *result);
