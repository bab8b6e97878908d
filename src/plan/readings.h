// What one sample of a host benchmark found, or one check of a kernel's output. It is plain data, so a fresh
// process can send it back as it is.
#pragma once

#include "result/result.h"

enum { VB_MAX_READINGS = 32 };

enum vb_reading_kind {
    VB_READING_METRIC,  // a sample of a metric, which must not be negative
    VB_READING_MISSING, // a metric that cannot be measured here; `text` says why
    VB_READING_FACT,    // a number, or else `text`, for the case's "observed"
};

struct vb_reading {
    enum vb_reading_kind kind;
    char name[VB_NAME_SIZE], unit[16];
    enum vb_clock clock;
    double value;
    char text[160]; // for a metric, an optional note for the reader
};

struct vb_readings {
    struct vb_reading list[VB_MAX_READINGS];
    uint32_t count;
};

// These add a reading, or replace the one with that name. Tables show a case's metrics in the order in which
// they were first added. A time is on the host's clock, unless the caller changes that in the reading that is
// returned. vb_read_metric is for a noisy value that the device measured, in any unit.
struct vb_reading *vb_read_time(struct vb_readings *readings, const char *name, double ns);
void vb_read_metric(struct vb_readings *readings, const char *name, const char *unit, double value);
void vb_read_missing(struct vb_readings *readings, const char *name, const char *reason);
void vb_read_fact(struct vb_readings *readings, const char *name, double value);
void vb_read_text(struct vb_readings *readings, const char *name, const char *text);

// Returns the metric or the fact with this name, or NULL.
const struct vb_reading *vb_readings_find(const struct vb_readings *readings, const char *name);

// Adds a reading to a record, where a metric gets a round of `samples`. Returns false if memory ran out.
bool vb_reading_store(struct vb_record *record, const struct vb_reading *reading, const double *samples,
                      size_t count);
