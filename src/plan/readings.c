#include "plan/readings.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>

static struct vb_reading *add(struct vb_readings *readings, enum vb_reading_kind kind, const char *name,
                              double value) {
    assert(readings->count < VB_MAX_READINGS);
    readings->count = VB_MIN(readings->count + 1, VB_MAX_READINGS);
    struct vb_reading *reading = &readings->list[readings->count - 1];
    *reading = (struct vb_reading){.kind = kind, .value = value};
    VB_COPY(reading->name, name);
    return reading;
}

struct vb_reading *vb_read_time(struct vb_readings *readings, const char *name, double ns) {
    return add(readings, VB_READING_TIME, name, ns);
}

void vb_read_missing(struct vb_readings *readings, const char *name, const char *reason) {
    struct vb_reading *reading = add(readings, VB_READING_MISSING, name, 0);
    VB_COPY(reading->text, reason);
}

void vb_read_fact(struct vb_readings *readings, const char *name, double value) {
    add(readings, VB_READING_FACT, name, value);
}

const struct vb_reading *vb_readings_find(const struct vb_readings *readings, const char *name) {
    for (uint32_t i = 0; i < readings->count; i++)
        if (readings->list[i].kind == VB_READING_TIME && !strcmp(readings->list[i].name, name))
            return &readings->list[i];
    return NULL;
}
