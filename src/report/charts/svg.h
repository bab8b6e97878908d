// The drawing layer: text, rules, marks, bars and legends. A chart is laid out from the top down.
#pragma once

#include "report/model.h"

// Text of 14 units is still 10.5 px on a phone that is 360 px wide.
enum { VB_SVG_WIDTH = 480, VB_SVG_LEFT = 8, VB_SVG_RIGHT = 472, VB_SVG_LINE = 20, VB_COLOURS = 6 };

// Zero is empty.
struct vb_svg {
    struct vb_text body;
    double y; // the bottom of what has been laid out
};

// Writes the whole element, with `name` for those who cannot see it, and frees the body. Returns true.
bool vb_svg_finish(struct vb_svg *svg, struct vb_text *out, const char *name, const char *device);

enum vb_anchor { VB_START, VB_MIDDLE, VB_END };

struct vb_label {
    double x, y; // y is the middle of the line
    enum vb_anchor anchor;
    bool muted, bold;
    double room;     // a wider text loses its middle; 0 is the whole chart
    const char *tip; // may be NULL
};

// An estimate that errs on the wide side.
double vb_svg_text_width(const char *text);
void vb_svg_text(struct vb_svg *svg, struct vb_label label, const char *format, ...) VB_PRINTF(3, 4);

// A line of its own.
void vb_svg_heading(struct vb_svg *svg, const char *text);

// A line with the device's name from `x` on, and `note` at the right. Both `note` and `tip` may be empty.
void vb_svg_device(struct vb_svg *svg, double x, const struct vb_report_model_device *device,
                   const char *note, const char *tip);

enum vb_rule { VB_GRID, VB_INK, VB_DASHED };
void vb_svg_rule(struct vb_svg *svg, enum vb_rule rule, double x1, double y1, double x2, double y2);

// The background of a plot that has no grid.
void vb_svg_shade(struct vb_svg *svg, double left, double height);

// What tells a series from the others. Each of the first 36 has its own pair of colour and shape.
struct vb_look {
    size_t index;
    bool hollow; // with a dashed line
};

// Marks, bars and paths take their colour from the group around them.
void vb_svg_group(struct vb_svg *svg, struct vb_look look);
void vb_svg_group_end(struct vb_svg *svg);
void vb_svg_mark(struct vb_svg *svg, struct vb_look look, double x, double y, const char *tip);
void vb_svg_bar(struct vb_svg *svg, double x, double y, double width, double height, const char *tip);

enum vb_stroke { VB_LINE, VB_DASHED_LINE, VB_WHISKER, VB_BAND };

// Moves the pen, or with `joined` draws to the point.
void vb_path_add(struct vb_text *path, bool joined, double x, double y);

// Draws the path and frees it.
void vb_svg_path(struct vb_svg *svg, enum vb_stroke stroke, struct vb_text *path);

// One entry of a legend. `x` starts at 0; a new line is begun when the entry does not fit.
void vb_svg_key(struct vb_svg *svg, double *x, struct vb_look look, const char *name);
