// How two times stand to each other, given their noise, and the words for that.
#pragma once

#include "base/text.h"
#include "result/result.h"

enum vb_order { VB_ORDER_LESS, VB_ORDER_SAME, VB_ORDER_MORE, VB_ORDER_TOO_NOISY };

// A difference of up to this factor does not matter.
#define VB_SAME_FACTOR 1.1

// Returns whether two figures are further apart than their interquartile ranges together, and by over 3 %.
// The noise of a figure from one round is unknown, so such a figure must differ by a factor of 2.
bool vb_figures_differ(struct vb_figure a, struct vb_figure b);

static inline bool vb_figure_is_less(struct vb_figure a, struct vb_figure b) {
    return a.median < b.median && vb_figures_differ(a, b);
}

// Returns whether the data rule out that `a` is over `factor` times `b`, even if both interquartile ranges
// count against it. Fewer than three rounds say too little of the noise to rule out anything close.
bool vb_figure_is_at_most(struct vb_figure a, double factor, struct vb_figure b);

// Figures that do not differ are the same only if the data rule out a difference that matters.
enum vb_order vb_figure_order(struct vb_figure time, struct vb_figure base);

// Says how `time` stands to `base`: "12% longer", "3.4x as long", "40% shorter", "the same, within 10%"
// or "too noisy to tell".
struct vb_word vb_show_change(struct vb_figure time, struct vb_figure base);

// Shows a time with half its spread, as "12.3 ms (+-2%)". A figure from one round has no spread.
struct vb_word vb_show_figure(struct vb_figure time);
