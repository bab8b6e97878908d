// Draws a user's shader along one of its parameters, with a line for each variant.
#include "report/charts/draw.h"
#include "report/variant_labels.h"

#include <stdlib.h>
#include <string.h>

// Each of this many lines has its own pair of colour and shape.
enum { MAX_LINES = 36 };

struct param_plot {
    const struct vb_result *result;
    const char *param;
    const char *unit; // of the work that every case has; NULL if times are drawn instead of rates
    struct vb_string_list labels;
    struct vb_scale x, y;
    struct vb_series lines[MAX_LINES];
    size_t count;
};

static const char *common_unit(const struct vb_result *result) {
    const char *unit = NULL;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!vb_record_measured(record))
            continue;
        if (record->work <= 0 || (unit && strcmp(unit, record->work_unit)))
            return NULL;
        unit = record->work_unit;
    }
    return unit;
}

// Returns the line with this label, which it adds if need be, or NULL if there is no room.
static struct vb_series *find_line(struct param_plot *plot, const char *label) {
    for (size_t i = 0; i < plot->count; i++)
        if (!strcmp(plot->lines[i].name, label))
            return &plot->lines[i];
    if (plot->count == MAX_LINES)
        return NULL;
    struct vb_series *line = &plot->lines[plot->count];
    *line = (struct vb_series){label, &plot->x, &plot->y, .marker = {plot->count++}};
    VB_FORMAT(line->unit, "%s/s", plot->unit ? plot->unit : "");
    return line;
}

static void collect(struct param_plot *plot, const char *unlabelled, struct vb_chart_gap *gap) {
    for (size_t i = 0; i < plot->labels.count; i++) {
        const struct vb_record *record = &plot->result->records[i];
        struct vb_series *line = find_line(plot, *plot->labels.list[i] ? plot->labels.list[i] : unlabelled);
        if (!line) {
            vb_gap_add(gap, "%s (the chart has room for %d lines)", record->id, MAX_LINES);
            continue;
        }
        struct vb_point point = {
            .x = vb_values_number(&record->details.params, plot->param, 0),
            .y = plot->unit ? vb_gap_rate(gap, record) : vb_gap_figure(gap, record, NULL).median,
            .spread = vb_record_figure(record, NULL).spread,
            .record = record,
        };
        vb_series_add(line, point, gap);
    }
}

static bool was_swept(const struct vb_result *result, const char *param) {
    const char *names[VB_MAX_PARAM_CHARTS];
    size_t count = vb_swept_params(result, names, VB_COUNT(names));
    for (size_t i = 0; i < count; i++)
        if (!strcmp(names[i], param))
            return true;
    return false;
}

bool vb_draw_param(struct vb_svg *svg, struct vb_chart_job *job) {
    const struct vb_result *result = &job->device->shown;
    if (!was_swept(result, job->param)) {
        vb_gap_add(&job->gap, "a sweep of %s (not in the run)", job->param);
        return false;
    }
    struct param_plot *plot = calloc(1, sizeof *plot);
    if (!plot || !vb_series_labels(&plot->labels, result, job->param)) {
        job->notes->failed = true;
        free(plot);
        return false;
    }
    plot->result = result;
    plot->param = job->param;
    plot->unit = common_unit(result);
    struct vb_phrase y_title = plot->unit ? vb_phrase("Rate (%s/s)", plot->unit) : vb_phrase("Time");
    plot->x = (struct vb_scale){job->param, VB_DOUBLINGS, VB_NUMBER};
    plot->y = (struct vb_scale){y_title.text, VB_DECADES, plot->unit ? VB_AMOUNT : VB_TIME};
    struct vb_phrase shader = vb_kernel_marked(result->records[0].id, false);
    collect(plot, shader.text, &job->gap);

    bool drawn = plot->y.used;
    if (drawn) {
        job->heading = vb_phrase("%s by %s", plot->unit ? "Rate" : "Time", job->param);
        job->title = job->heading.text;
        vb_svg_heading(svg, job->title);
        vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
        svg->y += 4;
        vb_scales_draw(svg, &plot->x, &plot->y, 220);
    }
    for (size_t i = 0; drawn && i < plot->count; i++) {
        vb_series_draw(svg, &plot->lines[i]);
        if (plot->lines[i].drawn)
            vb_svg_legend(svg, plot->lines[i].marker, plot->lines[i].name);
    }
    vb_string_list_free(&plot->labels);
    free(plot);
    return drawn;
}
