// Draws text, lines, marks, bars and legends. A chart is laid out from the top down.
#pragma once

#include "report/figures.h"
#include "report/model.h"

// At this width, text of 14 units is still 10.5 px on a phone that is 360 px wide.
enum { VB_SVG_WIDTH = 480, VB_SVG_LEFT = 8, VB_SVG_RIGHT = 472, VB_SVG_LINE = 20, VB_COLOURS = 6 };

// A zeroed struct is an empty picture.
struct vb_svg {
    struct vb_text body;
    double y;        // the bottom of what has been laid out
    double legend_x; // where the next entry of a legend goes; 0 starts a new line
};

// Appends the whole element to `out`.
void vb_svg_write(const struct vb_svg *svg, struct vb_text *out, const char *title);

enum vb_anchor { VB_START, VB_MIDDLE, VB_END };

struct vb_label {
    double x, y; // y is the middle of the line
    enum vb_anchor anchor;
    bool muted, bold;
    double max_width;    // a wider text loses its middle; 0 allows the width of the chart
    const char *tooltip; // may be NULL
};

// Estimates the width of a text, and errs on the wide side.
double vb_svg_text_width(const char *text);
void vb_svg_text(struct vb_svg *svg, struct vb_label label, const char *text);

// Adds a line of bold text.
void vb_svg_heading(struct vb_svg *svg, const char *text);

// Adds a line with the device's name from `x` on, and `note` at the right. `note` and `tooltip` may be empty.
void vb_svg_device(struct vb_svg *svg, double x, const struct vb_report_model_device *device,
                   const char *note, const char *tooltip);

// Draws a thin straight line that belongs to no series.
enum vb_rule { VB_GRID, VB_SOLID, VB_DASHED };
void vb_svg_rule(struct vb_svg *svg, enum vb_rule rule, double x1, double y1, double x2, double y2);

// Shades the background of a plot that has no grid.
void vb_svg_shade(struct vb_svg *svg, double left, double height);

// This tells a series from the others. Each of the first 36 indices has its own pair of colour and shape.
struct vb_marker {
    size_t index;
    bool hollow; // its marks are outlines, and its line is dashed
};

// Marks, bars and paths take their colour from the group around them.
void vb_svg_group(struct vb_svg *svg, struct vb_marker marker);
void vb_svg_group_end(struct vb_svg *svg);
void vb_svg_mark(struct vb_svg *svg, struct vb_marker marker, double x, double y, const char *tooltip);
void vb_svg_bar(struct vb_svg *svg, double x, double y, double width, double height, const char *tooltip);

// Adds a point to a path. With `joined`, a line leads to it from the point before.
void vb_svg_point(struct vb_text *path, bool joined, double x, double y);

// Draws the path and frees it.
enum vb_stroke { VB_SOLID_LINE, VB_DASHED_LINE, VB_WHISKER, VB_BAND };
void vb_svg_path(struct vb_svg *svg, enum vb_stroke stroke, struct vb_text *path);

// Adds an entry to the legend, on a new line if it does not fit.
void vb_svg_legend(struct vb_svg *svg, struct vb_marker marker, const char *name);
