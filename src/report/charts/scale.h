// Maps values to places along an axis, chooses its ticks, and draws it.
#pragma once

#include "report/charts/svg.h"

// The last two are logarithmic, with ticks at powers of 10 and of 2.
enum vb_spacing { VB_LINEAR, VB_DECADES, VB_DOUBLINGS };

enum vb_quantity {
    VB_AMOUNT, // "10 G"; the axis's title has the unit
    VB_TIME,   // in ns
    VB_BYTES,
    VB_NUMBER, // "4096", "16Mi"
    VB_FACTOR, // "0.1x"
};

enum { VB_MAX_TICKS = 12 };

struct vb_scale {
    const char *title;
    enum vb_spacing spacing;
    enum vb_quantity quantity;
    bool used; // whether the range holds anything
    double low, high;
    double from, to; // the places of `low` and `high` in the picture
    double ticks[VB_MAX_TICKS];
    size_t tick_count;
};

// Returns false for 0, which stands for a missing figure, and for what no clock or device could give.
bool vb_drawable(double value);

// Widens the range. On a logarithmic scale `value` must be positive.
void vb_scale_include(struct vb_scale *axis, double value);

// Rounds the range outwards and chooses at most `most` ticks, which is from 3 to VB_MAX_TICKS.
void vb_scale_choose_ticks(struct vb_scale *axis, size_t most);

// Returns the place of a value in the picture. A value outside the range is placed at its nearer end.
double vb_scale_place(const struct vb_scale *axis, double value);
struct vb_word vb_show_quantity(enum vb_quantity quantity, double value);

// Draws grid lines from `top` down to svg->y, and below them the labels and the title.
void vb_scale_draw_x(struct vb_svg *svg, const struct vb_scale *axis, double top);

// Gives the axis the next `height` of the picture, and draws its labels and its grid lines from `left` on.
void vb_scale_draw_y(struct vb_svg *svg, struct vb_scale *axis, double left, double height);

// A plot's grid starts at the first of these, and its marks stay the second inside the grid.
enum { VB_PLOT_LEFT = 66, VB_PLOT_INSET = 20 };

// Chooses the ticks of two logarithmic axes, and draws them with their titles.
void vb_scales_draw(struct vb_svg *svg, struct vb_scale *x, struct vb_scale *y, double height);
