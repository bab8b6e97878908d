// Points in a frame, with their noise, and the line through them.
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
    char unit[24]; // of y, for a VB_AMOUNT
    struct vb_look look;
    bool scattered;                        // its points are different work, so no line joins them
    struct vb_point points[VB_MAX_POINTS]; // by x
    size_t count;
    size_t drawn; // those that are not gaps
};

// A point that does not fit goes to the gap.
void vb_series_add(struct vb_series *series, struct vb_point point, struct vb_chart_gap *gap);

// The x range takes in the gaps too, so that it shows where a line stops short.
void vb_series_include(const struct vb_series *series, struct vb_scale *x, struct vb_scale *y);

void vb_series_draw(struct vb_svg *svg, const struct vb_series *series, const struct vb_scale *x,
                    const struct vb_scale *y);

// Half the spread, within what a logarithmic scale can show.
double vb_noise(double spread);

// Widens the range, so that the whisker is not cut short.
void vb_noise_include(struct vb_scale *scale, double value, double spread);

// " ±2%", or nothing if the noise is unknown.
struct vb_word vb_show_noise(double spread);
