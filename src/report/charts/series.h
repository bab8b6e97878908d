// Draws a series of points, with whiskers for their noise and a line through them.
#pragma once

#include "report/charts/gap.h"
#include "report/charts/scale.h"

enum { VB_MAX_POINTS = 96 };

struct vb_point {
    double x, y;   // a y of 0 is a gap, which the line does not cross
    double spread; // the interquartile range over y
    const struct vb_record *record;
};

struct vb_series {
    const char *name;
    struct vb_scale *x, *y; // shared with the other series of its plot
    char unit[24];          // of y, for a VB_AMOUNT
    struct vb_marker marker;
    bool scattered;                        // its points are different work, so no line joins them
    struct vb_point points[VB_MAX_POINTS]; // by x
    size_t count;
    size_t drawn; // those that are not gaps
};

// Adds a point, and widens the scales for it. The x range takes in gaps too, so that it shows where a line
// stops short. A point that cannot be drawn is added to `gap`.
void vb_series_add(struct vb_series *series, struct vb_point point, struct vb_chart_gap *gap);

// Draws the series. Its scales must have been drawn already.
void vb_series_draw(struct vb_svg *svg, const struct vb_series *series);

// Returns half the spread, but no more than a logarithmic scale can show.
double vb_noise(double spread);

// Widens the range for a value and its whisker.
void vb_noise_include(struct vb_scale *scale, double value, double spread);

// Returns a text such as "12.3 ms +-2%", or only the value if its noise is unknown.
struct vb_phrase vb_show_noisy(struct vb_word value, double spread);
