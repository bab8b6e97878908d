// Scales, their ticks, and the frame that two of them make.
#pragma once

#include "report/charts/svg.h"

enum vb_spacing {
    VB_LINEAR,
    VB_DECADES, // logarithmic
    VB_DOUBLINGS,
};

enum vb_quantity {
    VB_AMOUNT, // "10 G"; the axis's title has the unit
    VB_TIME,   // in ns
    VB_BYTES,
    VB_NUMBER, // "4096", "16Mi"
    VB_FACTOR, // "0.1×"
};

enum { VB_MAX_TICKS = 12 };

struct vb_scale {
    const char *title;
    enum vb_spacing spacing;
    enum vb_quantity quantity;
    bool used; // whether the range holds anything
    double low, high;
    double from, to; // where they are drawn
    double ticks[VB_MAX_TICKS];
    size_t tick_count;
};

// False for 0, which stands for a missing figure, and for what no clock or device could give.
bool vb_drawable(double value);

// Widens the range. On a logarithmic scale `value` must be positive.
void vb_scale_include(struct vb_scale *axis, double value);

// Rounds the range outwards and chooses at most `most` ticks, which is from 3 to VB_MAX_TICKS.
void vb_scale_settle(struct vb_scale *axis, size_t most);

double vb_scale_place(const struct vb_scale *axis, double value);
struct vb_word vb_show_quantity(enum vb_quantity quantity, double value);

// Grid lines from `top` down to svg->y, and below them the labels and the title.
void vb_scale_draw_x(struct vb_svg *svg, const struct vb_scale *axis, double top);

// Grid lines from `left` on, with the labels before them. Lays out `height`.
void vb_scale_draw_y(struct vb_svg *svg, struct vb_scale *axis, double left, double height);

// Where a frame's grid starts, and how far inside the grid its marks stay.
enum { VB_FRAME_LEFT = 66, VB_FRAME_INSET = 20 };

// Settles and draws two logarithmic axes, with their titles.
void vb_frame_draw(struct vb_svg *svg, struct vb_scale *x, struct vb_scale *y, double height);
