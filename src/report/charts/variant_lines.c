// Draws one device's variants of a kernel along an axis, with a line for each and one for their ceiling.
#include "report/charts/draw.h"
#include "report/charts/variants.h"
#include "result/ceiling.h"

#include <string.h>

// The last colour is the ceiling's.
enum { MAX_LINES = VB_COLOURS - 1 };

struct variant_plot {
    struct vb_scale x, y;
    struct vb_chart_variant names[MAX_LINES];
    struct vb_series lines[MAX_LINES], ceiling;
    size_t count;
};

// Finds the variant's line, or adds it. Returns NULL if there is no room.
static struct vb_series *line_of(struct variant_plot *plot, struct vb_chart_variant variant) {
    size_t at = 0;
    while (at < plot->count && strcmp(plot->names[at].text, variant.text))
        at++;
    if (at == MAX_LINES)
        return NULL;
    if (at == plot->count) {
        plot->names[at] = variant;
        plot->lines[at] = (struct vb_series){plot->names[at].text, &plot->x, &plot->y, .marker = {at}};
        plot->count++;
    }
    return &plot->lines[at];
}

// Where the variants have different ceilings at one place, the one with the highest rate is drawn.
static void add_ceiling(struct variant_plot *plot, struct vb_point point, bool is_time,
                        struct vb_chart_gap *gap) {
    for (size_t i = 0; i < plot->ceiling.count; i++) {
        struct vb_point *known = &plot->ceiling.points[i];
        if (known->x != point.x)
            continue;
        if (vb_drawable(point.y) && (is_time ? point.y < known->y : point.y > known->y)) {
            *known = point;
            vb_noise_include(&plot->y, point.y, point.spread);
        }
        return;
    }
    vb_series_add(&plot->ceiling, point, gap);
}

static void add_case(struct variant_plot *plot, struct vb_chart_job *job, const struct vb_record *record,
                     double x) {
    const struct vb_result *result = &job->device->shown;
    bool is_time = job->sweep->y_is_time;
    struct vb_series *line = line_of(plot, vb_chart_variant_of(job->sweep, record));
    if (!line) {
        vb_gap_add(&job->gap, "%s (the chart is full)", record->id);
        return;
    }
    double rate = vb_gap_rate(&job->gap, record);
    struct vb_point point = {x, rate, vb_record_figure(record, NULL).spread, record};
    if (rate > 0 && is_time)
        point.y = VB_SECOND / rate;
    vb_series_add(line, point, &job->gap);
    if (rate <= 0)
        return;
    VB_FORMAT(line->unit, "%s/s", record->work_unit);
    double share = vb_ceiling_share(result, record);
    if (share <= 0)
        return;
    VB_COPY(plot->ceiling.unit, line->unit);
    point.y = is_time ? point.y * share : point.y / share;
    point.record = vb_ceiling_case(result, record);
    point.spread = vb_record_figure(point.record, vb_ceiling_stage(result, record)).spread;
    add_ceiling(plot, point, is_time, &job->gap);
}

bool vb_draw_variant_lines(struct vb_svg *svg, struct vb_chart_job *job) {
    const struct vb_sweep_chart *sweep = job->sweep;
    const struct vb_result *result = &job->device->shown;
    struct variant_plot plot = {
        .x = {sweep->x_label, VB_DOUBLINGS, sweep->x_is_bytes ? VB_BYTES : VB_NUMBER},
        .y = {sweep->y_label, VB_DECADES, sweep->y_is_time ? VB_TIME : VB_AMOUNT},
    };
    plot.ceiling = (struct vb_series){"ceiling", &plot.x, &plot.y, .marker = {MAX_LINES, .hollow = true}};
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        uint64_t x;
        if (vb_id_selects(record->id, sweep->cases) && vb_chart_place(sweep, record, &x))
            add_case(&plot, job, record, (double)x);
    }
    if (!plot.count)
        vb_gap_add(&job->gap, "%s (not in the run)", sweep->cases);
    if (!plot.y.used)
        return false;
    job->title = sweep->heading;
    vb_svg_heading(svg, sweep->heading);
    vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
    vb_scales_draw(svg, &plot.x, &plot.y, 200);
    if (plot.ceiling.drawn)
        vb_series_draw(svg, &plot.ceiling);
    for (size_t i = plot.count; i--;)
        vb_series_draw(svg, &plot.lines[i]);
    for (size_t i = 0; i < plot.count; i++)
        vb_svg_legend(svg, plot.lines[i].marker, plot.lines[i].name);
    if (plot.ceiling.drawn)
        vb_svg_legend(svg, plot.ceiling.marker, plot.ceiling.name);
    return true;
}
