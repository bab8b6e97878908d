// One kernel along one of its axes, with a line for each device.
#include "report/charts/draw.h"
#include "report/charts/series.h"

#include <string.h>

struct sheet {
    const struct vb_sweep_chart *sweep;
    const struct vb_report_model *model;
    const char *cases, *heading; // of the job that is drawn
    unsigned revision;           // another revision is other work
    struct vb_scale x, y;
};

// Returns whether the case is on the chart, and its place along the x axis.
static bool belongs(const struct sheet *sheet, const struct vb_record *record, uint64_t *x) {
    if (!vb_id_selects(record->id, sheet->cases))
        return false;
    *x = 0;
    for (const char *at = sheet->sweep->along; *at; at += strspn(at, ",")) {
        char axis[sizeof sheet->sweep->along];
        VB_FORMAT(axis, "%.*s", (int)strcspn(at, ","), at);
        if (at != sheet->sweep->along && vb_id_number(record->id, axis) != *x)
            return false;
        *x = vb_id_number(record->id, axis);
        at += strlen(axis);
    }
    return !sheet->sweep->even_only || *x % 2 == 0;
}

static size_t count_rates(const struct vb_result *result, const char *cases) {
    size_t count = 0;
    for (size_t i = 0; i < result->record_count; i++)
        count += vb_id_selects(result->records[i].id, cases) && vb_record_rate(&result->records[i]) > 0;
    return count;
}

static bool all_ran_larger_job(const struct vb_sweep_chart *sweep, const struct vb_report_model *model) {
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        if (count_rates(result, sweep->larger_cases) < count_rates(result, sweep->cases))
            return false;
    }
    return true;
}

static unsigned newest_revision(const struct sheet *sheet) {
    const struct vb_report_model *model = sheet->model;
    unsigned newest = 0;
    uint64_t x;
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        for (size_t j = 0; j < result->record_count; j++)
            if (vb_record_measured(&result->records[j]) && belongs(sheet, &result->records[j], &x))
                newest = VB_MAX(newest, result->records[j].revision);
    }
    return newest;
}

static struct vb_chart_gap collect(const struct sheet *sheet, size_t index, struct vb_series *series) {

    const struct vb_report_model_device *device = &sheet->model->devices[index];
    struct vb_chart_gap gap = {0};
    *series = (struct vb_series){.name = device->label, .look = {index, device->software}};
    for (size_t i = 0; i < device->shown.record_count; i++) {
        const struct vb_record *record = &device->shown.records[i];
        uint64_t x;
        if (!belongs(sheet, record, &x))
            continue;
        if (record->work_unit[0])
            VB_FORMAT(series->unit, "%s/s", record->work_unit);
        struct vb_point point = {.x = (double)x, .record = record};
        if (vb_record_measured(record) && record->revision != sheet->revision)
            vb_gap_add(&gap, "%s (revision %u, where the chart has %u)", record->id, record->revision,
                       sheet->revision);
        else
            point.y = vb_gap_rate(&gap, record);
        if (point.y > 0 && sheet->sweep->y_is_time)
            point.y = VB_SECOND / point.y;
        point.spread = vb_record_figure(record, NULL).spread;
        vb_series_add(series, point, &gap);
    }
    if (!series->count && !gap.count)
        vb_gap_add(&gap, "%s (not in the run)", sheet->cases);
    return gap;
}

static void draw_key(struct vb_svg *svg, const struct vb_report_model_device *device,
                     const struct vb_series *series, const struct vb_chart_gap *gap) {
    double y = svg->y + VB_SVG_LINE / 2.0;
    struct vb_text line = {0};
    vb_path_add(&line, false, VB_SVG_LEFT, y);
    vb_path_add(&line, true, VB_SVG_LEFT + 29, y);
    vb_svg_group(svg, series->look);
    vb_svg_path(svg, series->look.hollow ? VB_DASHED_LINE : VB_LINE, &line);
    vb_svg_mark(svg, series->look, VB_SVG_LEFT + 14.5, y, NULL);
    vb_svg_group_end(svg);
    struct vb_word note = {""};
    if (!series->drawn)
        VB_COPY(note.text, "no figures");
    else if (gap->count)
        VB_FORMAT(note.text, "%zu missing", gap->count);
    vb_svg_device(svg, VB_SVG_LEFT + 36, device, note.text, gap->first);
}

// A panel has no more devices than there are colours.
static void draw_panel(struct vb_svg *svg, const struct sheet *sheet, size_t first) {
    size_t count = VB_MIN(sheet->model->count - first, (size_t)VB_COLOURS), drawn = 0;
    struct vb_series series[VB_COLOURS];
    struct vb_chart_gap gaps[VB_COLOURS];
    for (size_t i = 0; i < count; i++) {
        gaps[i] = collect(sheet, first + i, &series[i]);
        drawn += series[i].drawn;
    }
    if (drawn) {
        struct vb_scale x = sheet->x, y = sheet->y;
        vb_frame_draw(svg, &x, &y, sheet->model->count > VB_COLOURS ? 170 : 200);
        for (size_t i = count; i--;)
            vb_series_draw(svg, &series[i], &x, &y);
    }
    for (size_t i = 0; i < count; i++)
        draw_key(svg, &sheet->model->devices[first + i], &series[i], &gaps[i]);
}

bool vb_draw_sweep(const struct vb_chart *chart, struct vb_text *out, const struct vb_report_model *model,
                   struct vb_text *gap) {
    const struct vb_sweep_chart *sweep = chart->sweep;
    bool larger = sweep->larger_cases[0] && all_ran_larger_job(sweep, model);
    struct sheet sheet = {
        .sweep = sweep,
        .model = model,
        .cases = larger ? sweep->larger_cases : sweep->cases,
        .heading = larger ? sweep->larger_heading : sweep->heading,
        .x = {sweep->x_label, VB_DOUBLINGS, sweep->x_is_bytes ? VB_BYTES : VB_NUMBER},
        .y = {sweep->y_label, VB_DECADES, sweep->y_is_time ? VB_TIME : VB_AMOUNT},
    };
    sheet.revision = newest_revision(&sheet);
    for (size_t i = 0; i < model->count; i++) {
        struct vb_series series;
        struct vb_chart_gap missing = collect(&sheet, i, &series);
        vb_series_include(&series, &sheet.x, &sheet.y);
        vb_gap_say(&missing, model->count > 1 ? model->devices[i].label : NULL, gap);
    }
    if (!sheet.y.used)
        return false;
    struct vb_svg svg = {0};
    vb_svg_heading(&svg, sheet.heading);
    for (size_t first = 0; first < model->count; first += VB_COLOURS) {
        svg.y += first ? 20 : 0;
        draw_panel(&svg, &sheet, first);
    }
    return vb_svg_finish(&svg, out, sheet.heading, NULL);
}
