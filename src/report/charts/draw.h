// Declares the function that draws each chart, and what it is given.
#pragma once

#include "report/charts/charts.h"
#include "report/charts/series.h"

struct vb_chart_job {
    const struct vb_sweep_chart *sweep;
    const struct vb_report_model *model;
    const struct vb_report_model_device *device; // NULL if the chart is of all devices
    const char *title;                           // starts as the chart's
    struct vb_text *notes;                       // sentences on what is missing
    struct vb_phrase heading;                    // holds the title, if a chart makes up its own
    struct vb_chart_gap gap;                     // is added to the notes at the end
    const char *param;                           // as in the chart
};

vb_draw vb_draw_first_call, vb_draw_first_call_steps, vb_draw_sweep, vb_draw_kernels, vb_draw_offload,
    vb_draw_roofline, vb_draw_history, vb_draw_param, vb_draw_variant_lines, vb_draw_variant_bars;
