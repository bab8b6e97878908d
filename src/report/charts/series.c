#include "report/charts/series.h"

#include "report/conditions.h"

#include <math.h>

double vb_noise(double spread) {
    return spread > 0 ? fmin(spread / 2, 0.9) : 0;
}

void vb_noise_include(struct vb_scale *scale, double value, double spread) {
    vb_scale_include(scale, value * (1 - vb_noise(spread)));
    vb_scale_include(scale, value * (1 + vb_noise(spread)));
}

struct vb_phrase vb_show_noisy(struct vb_word value, double spread) {
    if (spread > 0)
        return vb_phrase("%s +-%.*f%%", value.text, spread < 0.2, 50 * fmin(spread, 19.98));
    return vb_phrase("%s", value.text);
}

void vb_series_add(struct vb_series *series, struct vb_point point, struct vb_chart_gap *gap) {
    bool full = series->count == VB_MAX_POINTS, placed = !full && vb_drawable(point.x);
    if (point.y > 0 && !(placed && vb_drawable(point.y))) {
        vb_gap_add(gap, "%s (%s)", point.record->id, full ? "the chart is full" : "it is off the scale");
        point.y = 0;
    }
    if (!placed)
        return;
    size_t at = series->count++;
    for (; at && series->points[at - 1].x > point.x; at--)
        series->points[at] = series->points[at - 1];
    series->points[at] = point;
    vb_scale_include(series->x, point.x);
    if (point.y > 0) {
        vb_noise_include(series->y, point.y, point.spread);
        series->drawn++;
    }
}

void vb_series_draw(struct vb_svg *svg, const struct vb_series *series) {
    const struct vb_scale *x = series->x, *y = series->y;
    struct vb_text line = {0}, whiskers = {0};
    for (size_t i = 0; i < series->count; i++) {
        const struct vb_point *point = &series->points[i];
        if (point->y <= 0)
            continue;
        double across = vb_scale_place(x, point->x), noise = vb_noise(point->spread);
        if (!series->scattered)
            vb_svg_point(&line, i && point[-1].y > 0 && point[-1].x < point->x, across,
                         vb_scale_place(y, point->y));
        double bottom = vb_scale_place(y, point->y * (1 - noise));
        double top = vb_scale_place(y, point->y * (1 + noise));
        if (bottom - top > 7) { // the mark hides a shorter one
            vb_svg_point(&whiskers, false, across, bottom);
            vb_svg_point(&whiskers, true, across, top);
        }
    }
    vb_svg_group(svg, series->marker);
    vb_svg_path(svg, series->marker.hollow ? VB_DASHED_LINE : VB_SOLID_LINE, &line);
    vb_svg_path(svg, VB_WHISKER, &whiskers);
    for (size_t i = 0; i < series->count; i++) {
        const struct vb_point *point = &series->points[i];
        if (point->y <= 0)
            continue;
        struct vb_word value = y->quantity == VB_AMOUNT ? vb_show_si(point->y, series->unit)
                                                        : vb_show_quantity(y->quantity, point->y);
        struct vb_phrase tooltip = vb_show_noisy(value, point->spread);
        VB_EXTEND(tooltip.text, ": %s, %s", series->name, point->record->id);
        vb_phrase_join(&tooltip, "; ", vb_show_record_caveats(point->record).text);
        vb_svg_mark(svg, series->marker, vb_scale_place(x, point->x), vb_scale_place(y, point->y),
                    tooltip.text);
    }
    vb_svg_group_end(svg);
}
