#include "plan/readings.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// Returns the index of the reading with this name, or the count if there is none.
static uint32_t index_of(const struct vb_readings *readings, const char *name) {
    uint32_t index = 0;
    while (index < readings->count && strcmp(readings->list[index].name, name))
        index++;
    return index;
}

static struct vb_reading *add(struct vb_readings *readings, enum vb_reading_kind kind, const char *name,
                              double value) {
    uint32_t index = index_of(readings, name);
    assert(index < VB_MAX_READINGS);
    index = VB_MIN(index, VB_MAX_READINGS - 1);
    readings->count = VB_MAX(readings->count, index + 1);
    struct vb_reading *reading = &readings->list[index];
    *reading = (struct vb_reading){.kind = kind, .unit = "ns", .value = value};
    VB_COPY(reading->name, name);
    return reading;
}

struct vb_reading *vb_read_time(struct vb_readings *readings, const char *name, double ns) {
    return add(readings, VB_READING_METRIC, name, ns);
}

void vb_read_metric(struct vb_readings *readings, const char *name, const char *unit, double value) {
    struct vb_reading *reading = add(readings, VB_READING_METRIC, name, value);
    reading->clock = VB_CLOCK_DEVICE;
    VB_COPY(reading->unit, unit);
}

void vb_read_missing(struct vb_readings *readings, const char *name, const char *reason) {
    struct vb_reading *reading = add(readings, VB_READING_MISSING, name, 0);
    VB_COPY(reading->text, reason);
}

void vb_read_fact(struct vb_readings *readings, const char *name, double value) {
    add(readings, VB_READING_FACT, name, value);
}

void vb_read_text(struct vb_readings *readings, const char *name, const char *text) {
    struct vb_reading *reading = add(readings, VB_READING_FACT, name, 0);
    VB_COPY(reading->text, text);
}

const struct vb_reading *vb_readings_find(const struct vb_readings *readings, const char *name) {
    uint32_t index = index_of(readings, name);
    bool found = index < readings->count && readings->list[index].kind != VB_READING_MISSING;
    return found ? &readings->list[index] : NULL;
}

bool vb_reading_store(struct vb_record *record, const struct vb_reading *reading, const double *samples,
                      size_t count) {
    if (reading->kind == VB_READING_FACT && reading->text[0])
        return vb_values_set_text(&record->details.observed, reading->name, reading->text);
    if (reading->kind == VB_READING_FACT)
        return vb_values_set_number(&record->details.observed, reading->name, reading->value);
    if (reading->kind == VB_READING_MISSING)
        return vb_values_set_text(&record->details.unmeasured, reading->name, reading->text);
    if (!(reading->value >= 0 && isfinite(reading->value)))
        return vb_values_set_text(&record->details.unmeasured, reading->name, "its time was impossible");
    struct vb_metric *metric = vb_record_metric(record, reading->name, reading->unit, reading->clock);
    if (metric && reading->text[0])
        VB_COPY(metric->note, reading->text);
    return metric && vb_metric_add_round(metric, samples, count);
}
