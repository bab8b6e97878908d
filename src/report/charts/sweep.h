// One kernel along one of its axes, with a line for each device.
#pragma once

#include "report/charts/series.h"

struct vb_sweep {
    const char *heading;
    const char *pattern; // of its cases, with every axis
    const char *along;   // the axis of their ids that varies
    const char *unit;    // of the rate. If y is a time, it is the time of one unit of work
    struct vb_scale x, y;
    bool (*keeps)(const char *id); // may be NULL
};

bool vb_sweep_draw(const struct vb_sweep *sweep, struct vb_text *out, const struct vb_report_model *model,
                   struct vb_text *gap);
