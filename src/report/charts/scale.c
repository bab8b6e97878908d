#include "report/charts/scale.h"

#include <math.h>

// A value that misses a tick only by rounding must not add another tick.
static const double slack = 1e-9;

bool vb_drawable(double value) {
    return value >= 1e-6 && value <= 1e17;
}

void vb_scale_include(struct vb_scale *axis, double value) {
    axis->low = axis->used ? fmin(axis->low, value) : value;
    axis->high = axis->used ? fmax(axis->high, value) : value;
    axis->used = true;
}

// Index 0 gives 1, and the next ones give 2, 5, 10, 20 and so on.
static double round_number(int index) {
    int decade = (int)floor(index / 3.0);
    return (double[]){1, 2, 5}[index - 3 * decade] * pow(10, decade);
}

static int index_below(double value) {
    int index = 3 * (int)floor(log10(value)) + 3;
    while (round_number(index) > value * (1 + slack))
        index--;
    return index;
}

static void choose_linear(struct vb_scale *axis, size_t most) {
    if (axis->high <= axis->low)
        axis->high = axis->low > 0 ? axis->low * 2 : 1;
    for (int index = index_below((axis->high - axis->low) / (double)most); !axis->tick_count; index++) {
        double step = round_number(index), first = floor(axis->low / step + slack);
        double steps = fmax(ceil(axis->high / step - slack) - first, 1);
        if (steps >= (double)most)
            continue;
        for (; axis->tick_count <= (size_t)steps; axis->tick_count++)
            axis->ticks[axis->tick_count] = (first + (double)axis->tick_count) * step;
        axis->low = axis->ticks[0];
        axis->high = axis->ticks[axis->tick_count - 1];
    }
}

static void choose_powers(struct vb_scale *axis, double base, size_t most) {
    int first = (int)floor(log(axis->low) / log(base) + slack);
    int last = (int)ceil(log(axis->high) / log(base) - slack);
    if (first == last) {
        first--;
        last++;
    }
    int span = last - first, stride = span / (int)most + 1;
    // Sizes read best with a tick at each end, and decades with a tick at 1.
    for (int wider = stride; base == 2 && span % stride && wider <= span / 4; wider++)
        if (span % wider == 0)
            stride = wider;
    for (int power = first; power <= last; power++)
        if ((base == 2 ? power - first : power) % stride == 0)
            axis->ticks[axis->tick_count++] = pow(base, power);
    axis->low = pow(base, first);
    axis->high = pow(base, last);
}

// A short range has ticks at 2 and 5 too.
static void choose_decades(struct vb_scale *axis, size_t most) {
    int first = index_below(axis->low), last = index_below(axis->high);
    if (last == first || round_number(last) < axis->high * (1 - slack))
        last++;
    if (last - first >= (int)most) {
        choose_powers(axis, 10, most);
        return;
    }
    for (int index = first; index <= last; index++)
        axis->ticks[axis->tick_count++] = round_number(index);
    axis->low = round_number(first);
    axis->high = round_number(last);
}

void vb_scale_choose_ticks(struct vb_scale *axis, size_t most) {
    if (!axis->used)
        vb_scale_include(axis, 1);
    axis->tick_count = 0;
    if (axis->spacing == VB_LINEAR)
        choose_linear(axis, most);
    else if (axis->spacing == VB_DECADES)
        choose_decades(axis, most);
    else
        choose_powers(axis, 2, most);
}

double vb_scale_place(const struct vb_scale *axis, double value) {
    value = fmin(fmax(value, axis->low), axis->high);
    double share = axis->spacing == VB_LINEAR ? (value - axis->low) / (axis->high - axis->low)
                                              : log(value / axis->low) / log(axis->high / axis->low);
    return axis->from + share * (axis->to - axis->from);
}

struct vb_word vb_show_quantity(enum vb_quantity quantity, double value) {
    static const char *const suffixes[][7] = {
        [VB_AMOUNT] = {"", " k", " M", " G", " T", " P"},
        [VB_TIME] = {" ns", " us", " ms", " s"},
        [VB_BYTES] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"},
        [VB_NUMBER] = {"", "Ki", "Mi", "Gi", "Ti", "Pi"},
        [VB_FACTOR] = {"x"},
    };
    double base = quantity == VB_BYTES || quantity == VB_NUMBER ? 1024 : 1000;
    const char *const *suffix = suffixes[quantity];
    if (quantity != VB_NUMBER || value >= 10000)
        for (; value >= base * (1 - slack) && suffix[1]; suffix++)
            value /= base;
    struct vb_word word;
    VB_FORMAT(word.text, value >= 999.5 && value < 1e6 ? "%.0f%s" : "%.3g%s", value,
              value > 0 ? *suffix : "");
    return word;
}

void vb_scale_draw_x(struct vb_svg *svg, const struct vb_scale *axis, double top) {
    for (size_t i = 0; i < axis->tick_count; i++) {
        struct vb_word word = vb_show_quantity(axis->quantity, axis->ticks[i]);
        double x = vb_scale_place(axis, axis->ticks[i]), half = vb_svg_text_width(word.text) / 2;
        vb_svg_rule(svg, VB_GRID, x, top, x, svg->y + 4);
        x = fmax(fmin(x, VB_SVG_WIDTH - 4 - half), 4 + half);
        vb_svg_text(svg, (struct vb_label){x, svg->y + 16, VB_MIDDLE, .muted = true}, word.text);
    }
    vb_svg_text(svg, (struct vb_label){(axis->from + axis->to) / 2, svg->y + 35, VB_MIDDLE, .muted = true},
                axis->title);
    svg->y += 48;
}

void vb_scale_draw_y(struct vb_svg *svg, struct vb_scale *axis, double left, double height) {
    axis->to = svg->y;
    svg->y += height;
    axis->from = svg->y;
    for (size_t i = 0; i < axis->tick_count; i++) {
        double y = vb_scale_place(axis, axis->ticks[i]);
        vb_svg_rule(svg, VB_GRID, left, y, VB_SVG_RIGHT, y);
        vb_svg_text(svg, (struct vb_label){left - 5, y, VB_END, .muted = true},
                    vb_show_quantity(axis->quantity, axis->ticks[i]).text);
    }
}

void vb_scales_draw(struct vb_svg *svg, struct vb_scale *x, struct vb_scale *y, double height) {
    x->from = VB_PLOT_LEFT + VB_PLOT_INSET;
    x->to = VB_SVG_RIGHT - VB_PLOT_INSET;
    vb_scale_choose_ticks(x, x->quantity == VB_BYTES ? 6 : 8);
    vb_scale_choose_ticks(y, 8);
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, svg->y + 8, .muted = true}, y->title);
    vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT, svg->y + 8, VB_END, .muted = true}, "log scales");
    svg->y += 30;
    vb_scale_draw_y(svg, y, VB_PLOT_LEFT, height);
    vb_scale_draw_x(svg, x, y->to);
}
