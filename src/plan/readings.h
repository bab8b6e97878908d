// What one sample of a host benchmark found. It is plain data, so a fresh process can send it back as it is.
#pragma once

#include "result/result.h"

enum { VB_MAX_READINGS = 32 };

enum vb_reading_kind {
    VB_READING_TIME,    // a sample of a metric, in nanoseconds
    VB_READING_MISSING, // a metric that cannot be measured here; `text` says why
    VB_READING_FACT,    // a number for the case's "observed"; a later one replaces it
};

struct vb_reading {
    enum vb_reading_kind kind;
    char name[VB_NAME_SIZE];
    enum vb_clock clock;
    double value;
    char text[160]; // for a time, an optional note for the reader
};

struct vb_readings {
    struct vb_reading list[VB_MAX_READINGS];
    uint32_t count;
};

// These add a reading. Tables show a case's metrics in the order in which they were first added. A time is on
// the host's clock, unless the caller changes that in the reading that is returned.
struct vb_reading *vb_read_time(struct vb_readings *readings, const char *name, double ns);
void vb_read_missing(struct vb_readings *readings, const char *name, const char *reason);
void vb_read_fact(struct vb_readings *readings, const char *name, double value);

// Returns the time with this name, or NULL.
const struct vb_reading *vb_readings_find(const struct vb_readings *readings, const char *name);
