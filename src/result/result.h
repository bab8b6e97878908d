// A run's results in memory. docs/reference/result-format.md describes the same thing as a file.
#pragma once

#include "base/error.h"
#include "result/header.h"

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
    bool by_host;     // the host's clock stood in for the device's, so the time includes the submit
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
    bool by_host;  // as in the metric
};

// Above this spread, a figure is flagged as noisy.
#define VB_NOISY_SPREAD 0.05

struct vb_warm_up_details {
    double ns;
    uint64_t count; // 0 if the case had no warm-up
    bool settled;
};

// What the driver said about the pipeline cache: "hit", "miss" or "unconfirmed".
struct vb_cache_details {
    char first[16], again[16], cold[16];
};

struct vb_ceiling_details {
    char id[VB_ID_SIZE];
    char metric[VB_NAME_SIZE]; // the slowest stage, if the case is bounded by its own stages
    double share;
};

// How a user's shader stands against one of the device's peaks. result/ceiling.h derives the share.
struct vb_roof {
    double work;           // of one iteration, from --flops or --bytes; 0 if that was not given
    char name[32], id[96]; // of the peak, and of the case among the result's `ceilings` that measured it
    double share;
    char reason[200]; // why the peak was not measured
};

struct vb_roofline {
    struct vb_roof compute, memory;
    char bound[8]; // "compute" or "memory", if both shares are known
};

// What a case records beside its figures. The members are named as their keys in the file are.
struct vb_details {
    struct vb_values axes, config, expected_from, observed;
    struct vb_warm_up_details warm_up;
    uint64_t working_set, memory_type;
    bool has_axes, has_config, has_observed, has_working_set, has_memory_type;
    char spirv[48]; // empty if the case has no shader
    struct vb_cache_details cache;
    VB_LIST_OF(struct vb_values) statistics;
    struct vb_values unmeasured; // for each metric that was left out, the reason
    uint64_t loop_limit;
    struct vb_ceiling_details ceiling;
    struct vb_conditions conditions;
    struct vb_energy energy;
    // Only a user's shader has these.
    struct vb_values params;        // the point of the parameters, which says what the problem is
    struct vb_values values;        // every other named value: defines, constants, members and the dispatch
    struct vb_values output_hashes; // by the name of each buffer or image that it may write
    char input_hash[48];            // of what all its buffers and images hold before an iteration
    struct vb_string_list warnings; // about its output, such as that it holds NaN
    struct vb_roofline roofline;
};

// This stands for the hash of an output that differed between two checks of one run.
#define VB_OUTPUT_VARIES "varies"

// One case of one run. It owns its metrics and details, and zero is empty.
struct vb_record {
    char id[VB_ID_SIZE];
    unsigned revision, batch;
    enum vb_status status;
    char reason[400];
    char cause[128]; // of a skip: the start of its reason, which others share. Empty if that is all of it
    bool vendor_specific;
    size_t ceiling_number; // the index of its ceiling plus one, or 0; see result/ceiling.h
    double work;           // 0 if the case has no rate
    char work_unit[16], primary[VB_NAME_SIZE];
    struct vb_metric *metrics;
    size_t metric_count;
    struct vb_details details;
    struct json_t *unread; // what a file held that no member does, to be written back; may be NULL
};

struct vb_result {
    bool complete;
    struct vb_header header;
    struct vb_record *records;
    size_t record_count;
    VB_LIST_OF(struct vb_record) ceilings; // the built-in cases that a user's shaders are a share of
};

// Adds a round of `count` > 0 finite samples, rounded as a file would hold them.
bool vb_metric_add_round(struct vb_metric *metric, const double *samples, size_t count);

// Writes the median of each round. Returns false if memory ran out.
bool vb_metric_round_medians(const struct vb_metric *metric, double *medians);

// Derives the figure from the samples. `metric` may be NULL.
struct vb_figure vb_metric_figure(const struct vb_metric *metric);

struct vb_metric *vb_record_find(const struct vb_record *record, const char *name);

// Finds the metric, or adds it. The pointer lasts until the next one is added.
struct vb_metric *vb_record_metric(struct vb_record *record, const char *name, const char *unit,
                                   enum vb_clock clock);
void vb_record_remove(struct vb_record *record, const char *name);
void vb_record_clear_metrics(struct vb_record *record);

// Returns whether the status is one that comes with figures.
bool vb_record_measured(const struct vb_record *record);

// Returns the figure of a metric, or of the primary one if `name` is NULL. Only a measured case has figures.
struct vb_figure vb_record_figure(const struct vb_record *record, const char *name);

// Returns the work per second, or 0 if the case has no rate.
double vb_record_rate(const struct vb_record *record);

void vb_record_free(struct vb_record *record);

// Adds a zeroed record. The pointer lasts until the next one is added.
struct vb_record *vb_result_add(struct vb_result *result);
size_t vb_result_count(const struct vb_result *result, enum vb_status status);
const struct vb_record *vb_result_case(const struct vb_result *result, const char *id); // or NULL

// Returns the next measured case that `selector` selects, from the start if `previous` is NULL. If there is
// none, it returns the next case that is selected at all, whose status says why, or else NULL.
const struct vb_record *vb_result_find(const struct vb_result *result, const char *selector,
                                       const struct vb_record *previous);

void vb_result_free(struct vb_result *result);
