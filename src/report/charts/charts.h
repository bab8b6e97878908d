// The report's charts. Each is one whole SVG element that carries its own light and dark styles and needs no
// script, so it stands in a page, or in a file beside Markdown.
#pragma once

#include "report/model.h"

struct vb_svg;
struct vb_chart_job;

// Draws a chart, and returns false if there is nothing to draw.
typedef bool vb_draw(struct vb_svg *svg, struct vb_chart_job *job);

struct vb_chart {
    char name[40]; // of an anchor or a file, so it has only lower-case letters and dashes
    const char *title, *caption;
    vb_draw *draw;
    bool of_all_devices;                // otherwise each device has a drawing of its own
    bool of_all_runs;                   // it covers all of a device's drivers, so they share one drawing
    const struct vb_sweep_chart *sweep; // the trait that it is drawn from, or NULL
    const char *param;                  // the parameter of a user's shader that it follows, or NULL
};

enum { VB_MAX_PARAM_CHARTS = 8 };

struct vb_charts {
    struct vb_chart list[VB_MAX_TRAITS + 8 + VB_MAX_PARAM_CHARTS];
    size_t count;
};

// Returns the charts of a report in order. Some of their text belongs to the model.
struct vb_charts vb_charts_of(const struct vb_report_model *model);

// Adds a chart for each parameter that a user's shaders swept. Its name belongs to the model.
void vb_charts_add_params(struct vb_charts *charts, const struct vb_report_model *model);

// Returns the chart's title, with the name of its parameter if it has one.
struct vb_phrase vb_chart_title(const struct vb_chart *chart);

// Appends an SVG to `out` and returns true, or returns false if there is nothing to draw. In both cases it
// appends to `gap`, as plain text, which figures are missing and why. `device` is an index into the model,
// and counts only if the chart is not `of_all_devices`.
bool vb_chart_draw(const struct vb_chart *chart, const struct vb_report_model *model, size_t device,
                   struct vb_text *out, struct vb_text *gap);
