// The report's charts. Each is one whole SVG element that carries its own light and dark styles and needs no
// script, so it stands in a page, or in a file beside Markdown.
#pragma once

#include "report/model.h"

struct vb_chart {
    char name[40]; // lower case and dashes, for an anchor or a file's name
    const char *title, *caption;
    // One of these is set. Each appends the SVG and returns true, or appends to `gap`, as plain text, why
    // there is nothing to draw. With an SVG, `gap` may still say what is missing from it.
    bool (*draw_all)(const struct vb_chart *chart, struct vb_text *svg, const struct vb_report_model *model,
                     struct vb_text *gap);
    bool (*draw_device)(struct vb_text *svg, const struct vb_report_model_device *device,
                        struct vb_text *gap);
    const struct vb_sweep_chart *sweep; // the trait that it is drawn from, or NULL
};

struct vb_charts {
    struct vb_chart list[VB_MAX_TRAITS + 8];
    size_t count;
};

// Returns the charts of a report in order. Some of their text belongs to the model.
struct vb_charts vb_charts_of(const struct vb_report_model *model);
