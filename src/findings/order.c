#include "findings/order.h"

#include <math.h>

#define SMALLEST_DIFFERENCE 0.03

// The spread of fewer rounds than this can be small by chance.
enum { ENOUGH_ROUNDS = 3 };

static double noise_of(struct vb_figure a, struct vb_figure b) {
    return a.spread * a.median + b.spread * b.median;
}

static bool have_enough_rounds(struct vb_figure a, struct vb_figure b) {
    return a.rounds >= ENOUGH_ROUNDS && b.rounds >= ENOUGH_ROUNDS;
}

bool vb_figures_differ(struct vb_figure a, struct vb_figure b) {
    double low = fmin(a.median, b.median), gap = fabs(a.median - b.median);
    if (a.rounds < 2 || b.rounds < 2)
        return a.rounds && b.rounds && gap > low;
    return gap > noise_of(a, b) && gap > SMALLEST_DIFFERENCE * low;
}

bool vb_figure_is_at_most(struct vb_figure a, double factor, struct vb_figure b) {
    if (vb_figure_is_less(a, b))
        return true;
    return have_enough_rounds(a, b) && a.median + noise_of(a, b) <= factor * b.median;
}

enum vb_order vb_figure_order(struct vb_figure time, struct vb_figure base) {
    if (vb_figures_differ(time, base))
        return time.median < base.median ? VB_ORDER_LESS : VB_ORDER_MORE;
    if (vb_figure_is_at_most(time, VB_SAME_FACTOR, base) && vb_figure_is_at_most(base, VB_SAME_FACTOR, time))
        return VB_ORDER_SAME;
    return VB_ORDER_TOO_NOISY;
}

struct vb_word vb_show_change(struct vb_figure time, struct vb_figure base) {
    struct vb_word word;
    enum vb_order order = vb_figure_order(time, base);
    double ratio = time.median / base.median;
    if (order == VB_ORDER_SAME)
        VB_FORMAT(word.text, "the same, within %.0f%%", 100 * (VB_SAME_FACTOR - 1));
    else if (order == VB_ORDER_TOO_NOISY)
        VB_FORMAT(word.text, "too noisy to tell%s",
                  have_enough_rounds(time, base) ? "" : " in so few rounds");
    else if (!isfinite(ratio))
        VB_COPY(word.text, "longer");
    else if (ratio >= 2)
        VB_FORMAT(word.text, "%.*fx as long", ratio < 10, ratio);
    else if (ratio > 1)
        VB_FORMAT(word.text, "%.0f%% longer", 100 * (ratio - 1));
    else
        VB_FORMAT(word.text, "%.*f%% shorter", ratio < 0.02, fmin(100 * (1 - ratio), 99.9));
    return word;
}

struct vb_word vb_show_figure(struct vb_figure time) {
    struct vb_word word = vb_show_time(time.median);
    if (time.rounds > 1)
        VB_FORMAT(word.text, "%s (+-%.*f%%)", vb_show_time(time.median).text, time.spread < 0.02,
                  50 * VB_MIN(time.spread, 20));
    return word;
}
