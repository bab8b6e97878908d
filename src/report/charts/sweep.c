// Draws one kernel along one of its axes, with a line for each device.
#include "report/charts/draw.h"
#include "report/charts/variants.h"

#include <string.h>

struct sweep_plot {
    const struct vb_sweep_chart *sweep;
    const struct vb_report_model *model;
    const char *cases; // selects the job that is drawn
    unsigned revision; // cases of another revision did other work, and are left out
    struct vb_scale x, y;
};

// Returns whether the case is on the chart, and its place along the x axis.
static bool belongs(const struct sweep_plot *plot, const struct vb_record *record, uint64_t *x) {
    return vb_id_selects(record->id, plot->cases) && vb_chart_place(plot->sweep, record, x);
}

// Returns whether every device has at least as many rates for the larger job as for the usual one.
static bool all_ran_larger_job(const struct vb_sweep_chart *sweep, const struct vb_report_model *model) {
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        int surplus = 0;
        for (size_t j = 0; j < result->record_count; j++) {
            const struct vb_record *record = &result->records[j];
            if (vb_record_rate(record) > 0)
                surplus +=
                    vb_id_selects(record->id, sweep->larger_cases) - vb_id_selects(record->id, sweep->cases);
        }
        if (surplus < 0)
            return false;
    }
    return true;
}

static unsigned newest_revision(const struct sweep_plot *plot) {
    const struct vb_report_model *model = plot->model;
    unsigned newest = 0;
    uint64_t x;
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        for (size_t j = 0; j < result->record_count; j++)
            if (vb_record_measured(&result->records[j]) && belongs(plot, &result->records[j], &x))
                newest = VB_MAX(newest, result->records[j].revision);
    }
    return newest;
}

// Makes the series of the device with this index, and returns what is missing from it.
static struct vb_chart_gap collect(struct sweep_plot *plot, size_t index, struct vb_series *series) {
    const struct vb_report_model_device *device = &plot->model->devices[index];
    struct vb_chart_gap gap = {0};
    *series = (struct vb_series){device->label, &plot->x, &plot->y, .marker = {index, device->software}};
    for (size_t i = 0; i < device->shown.record_count; i++) {
        const struct vb_record *record = &device->shown.records[i];
        uint64_t x;
        if (!belongs(plot, record, &x))
            continue;
        if (record->work_unit[0])
            VB_FORMAT(series->unit, "%s/s", record->work_unit);
        struct vb_point point = {.x = (double)x, .record = record};
        if (vb_record_measured(record) && record->revision != plot->revision)
            vb_gap_add(&gap, "%s (revision %u, where the chart has %u)", record->id, record->revision,
                       plot->revision);
        else
            point.y = vb_gap_rate(&gap, record);
        if (point.y > 0 && plot->sweep->y_is_time)
            point.y = VB_SECOND / point.y;
        point.spread = vb_record_figure(record, NULL).spread;
        vb_series_add(series, point, &gap);
    }
    if (!series->count && !gap.count)
        vb_gap_add(&gap, "%s (not in the run)", plot->cases);
    return gap;
}

static void draw_legend(struct vb_svg *svg, const struct vb_report_model_device *device,
                        const struct vb_series *series, const struct vb_chart_gap *gap) {
    double y = svg->y + VB_SVG_LINE / 2.0;
    struct vb_text line = {0};
    vb_svg_point(&line, false, VB_SVG_LEFT, y);
    vb_svg_point(&line, true, VB_SVG_LEFT + 29, y);
    vb_svg_group(svg, series->marker);
    vb_svg_path(svg, series->marker.hollow ? VB_DASHED_LINE : VB_SOLID_LINE, &line);
    vb_svg_mark(svg, series->marker, VB_SVG_LEFT + 14.5, y, NULL);
    vb_svg_group_end(svg);
    struct vb_word note = {""};
    if (!series->drawn)
        VB_COPY(note.text, "no figures");
    else if (gap->count)
        VB_FORMAT(note.text, "%zu missing", gap->count);
    vb_svg_device(svg, VB_SVG_LEFT + 36, device, note.text, gap->first);
}

// A panel has no more devices than there are colours. It copies the plot, because drawing changes the scales.
static void draw_panel(struct vb_svg *svg, struct sweep_plot plot, size_t first) {
    size_t count = VB_MIN(plot.model->count - first, (size_t)VB_COLOURS), drawn = 0;
    struct vb_series series[VB_COLOURS];
    struct vb_chart_gap gaps[VB_COLOURS];
    for (size_t i = 0; i < count; i++) {
        gaps[i] = collect(&plot, first + i, &series[i]);
        drawn += series[i].drawn;
    }
    if (drawn) {
        vb_scales_draw(svg, &plot.x, &plot.y, plot.model->count > VB_COLOURS ? 170 : 200);
        for (size_t i = count; i--;)
            vb_series_draw(svg, &series[i]);
    }
    for (size_t i = 0; i < count; i++)
        draw_legend(svg, &plot.model->devices[first + i], &series[i], &gaps[i]);
}

// A file from an earlier version has a multiplication sign in a heading, where every view now writes "x".
static struct vb_phrase heading_in_ascii(const char *heading) {
    static const char sign[] = "\u00d7";
    struct vb_phrase words = {""};
    for (const char *found; (found = strstr(heading, sign)); heading = found + strlen(sign))
        VB_EXTEND(words.text, "%.*sx", (int)(found - heading), heading);
    VB_EXTEND(words.text, "%s", heading);
    return words;
}

bool vb_draw_sweep(struct vb_svg *svg, struct vb_chart_job *job) {
    const struct vb_report_model *model = job->model;
    const struct vb_sweep_chart *sweep = job->sweep;
    bool larger = sweep->larger_cases[0] && all_ran_larger_job(sweep, model);
    struct sweep_plot plot = {
        .sweep = sweep,
        .model = model,
        .cases = larger ? sweep->larger_cases : sweep->cases,
        .x = {sweep->x_label, VB_DOUBLINGS, sweep->x_is_bytes ? VB_BYTES : VB_NUMBER},
        .y = {sweep->y_label, VB_DECADES, sweep->y_is_time ? VB_TIME : VB_AMOUNT},
    };
    plot.revision = newest_revision(&plot);
    for (size_t i = 0; i < model->count; i++) {
        struct vb_series series;
        struct vb_chart_gap missing = collect(&plot, i, &series);
        vb_gap_describe(&missing, model->count > 1 ? model->devices[i].label : NULL, job->notes);
    }
    if (!plot.y.used)
        return false;
    job->heading = heading_in_ascii(larger ? sweep->larger_heading : sweep->heading);
    job->title = job->heading.text;
    vb_svg_heading(svg, job->title);
    for (size_t first = 0; first < model->count; first += VB_COLOURS) {
        if (first)
            svg->y += 20;
        draw_panel(svg, plot, first);
    }
    return true;
}
