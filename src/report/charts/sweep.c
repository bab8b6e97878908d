#include "report/charts/sweep.h"

#include "base/match.h"
#include "result/id.h"

static size_t count_axes(const char *id) {
    size_t count = 0;
    for (; *id; id++)
        count += *id == '=';
    return count;
}

// A case with a further axis is other work.
static bool belongs(const struct vb_sweep *sweep, const struct vb_record *record) {
    return vb_glob(sweep->pattern, record->id) && count_axes(record->id) == count_axes(sweep->pattern) &&
           (!sweep->keeps || sweep->keeps(record->id));
}

static unsigned newest_revision(const struct vb_sweep *sweep, const struct vb_report_model *model) {
    unsigned newest = 0;
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        for (size_t j = 0; j < result->record_count; j++)
            if (vb_record_measured(&result->records[j]) && belongs(sweep, &result->records[j]))
                newest = VB_MAX(newest, result->records[j].revision);
    }
    return newest;
}

struct sheet {
    const struct vb_sweep *sweep;
    const struct vb_report_model *model;
    unsigned revision; // another one is other work
    struct vb_scale x, y;
};

static struct vb_gap collect(const struct sheet *sheet, size_t index, struct vb_series *series) {
    const struct vb_sweep *sweep = sheet->sweep;
    const struct vb_report_model_device *device = &sheet->model->devices[index];
    struct vb_gap gap = {0};
    *series = (struct vb_series){device->label, sweep->unit, {index, device->software}};
    for (size_t i = 0; i < device->shown.record_count; i++) {
        const struct vb_record *record = &device->shown.records[i];
        if (!belongs(sweep, record))
            continue;
        struct vb_point point = {.x = (double)vb_id_number(record->id, sweep->along), .record = record};
        if (vb_record_measured(record) && record->revision != sheet->revision)
            vb_gap_add(&gap, "%s (revision %u, where the chart has %u)", record->id, record->revision,
                       sheet->revision);
        else
            point.y = vb_gap_rate(&gap, record);
        if (point.y > 0 && sweep->y.quantity == VB_TIME)
            point.y = VB_SECOND / point.y;
        point.spread = vb_record_figure(record, NULL).spread;
        vb_series_add(series, point, &gap);
    }
    if (!series->count && !gap.count)
        vb_gap_add(&gap, "%s (not in the run)", sweep->pattern);
    return gap;
}

static void draw_key(struct vb_svg *svg, const struct vb_report_model_device *device,
                     const struct vb_series *series, const struct vb_gap *gap) {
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
    struct vb_gap gaps[VB_COLOURS];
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

bool vb_sweep_draw(const struct vb_sweep *sweep, struct vb_text *out, const struct vb_report_model *model,
                   struct vb_text *gap) {
    struct sheet sheet = {sweep, model, newest_revision(sweep, model), sweep->x, sweep->y};
    for (size_t i = 0; i < model->count; i++) {
        struct vb_series series;
        struct vb_gap missing = collect(&sheet, i, &series);
        vb_series_include(&series, &sheet.x, &sheet.y);
        vb_gap_say(&missing, model->count > 1 ? model->devices[i].label : NULL, gap);
    }
    if (!sheet.y.used)
        return false;
    struct vb_svg svg = {0};
    vb_svg_heading(&svg, sweep->heading);
    for (size_t first = 0; first < model->count; first += VB_COLOURS) {
        svg.y += first ? 20 : 0;
        draw_panel(&svg, &sheet, first);
    }
    return vb_svg_finish(&svg, out, sweep->heading, NULL);
}
