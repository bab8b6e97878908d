// Draws the speed-up of a device over a C loop or a BLAS by size, which shows where offloading breaks even.
#include "findings/break_even.h"
#include "findings/charted.h"
#include "report/charts/draw.h"
#include "result/id.h"

#include <math.h>

static const struct {
    const char *metric, *name;
} ways[] = {{"total", "whole job"}, {"warm", "buffers kept"}, {"resident", "data on the device"}};

// What the device is held against.
struct host_baseline {
    const char *metric, *heading, *y_label;
};

static void collect(const struct vb_result *result, const struct vb_offload_panel *panel, const char *metric,
                    struct vb_series *series, struct vb_chart_gap *gap) {
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!vb_id_selects(record->id, panel->cases))
            continue;
        struct vb_figure host = vb_gap_figure(gap, record, metric);
        for (size_t way = 0; way < VB_COUNT(ways); way++) {
            struct vb_figure time = host.rounds ? vb_gap_figure(gap, record, ways[way].metric) : host;
            struct vb_point point = {(double)vb_id_number(record->id, "n"),
                                     time.rounds ? host.median / time.median : 0,
                                     hypot(host.spread, time.spread), record};
            vb_series_add(&series[way], point, gap);
        }
    }
    if (!series->count && !gap->count)
        vb_gap_add(gap, "%s (not in the run)", panel->cases);
}

static bool draw_panel(struct vb_svg *svg, const struct vb_result *result,
                       const struct vb_offload_panel *panel, struct host_baseline baseline,
                       struct vb_text *gap) {
    struct vb_scale x = {panel->x_label, VB_DOUBLINGS, VB_NUMBER};
    struct vb_scale y = {baseline.y_label, VB_DECADES, VB_FACTOR};
    struct vb_series series[VB_COUNT(ways)];
    struct vb_chart_gap missing = {0};
    for (size_t i = 0; i < VB_COUNT(ways); i++)
        series[i] = (struct vb_series){ways[i].name, &x, &y, .marker = {i}};
    collect(result, panel, baseline.metric, series, &missing);
    vb_gap_describe(&missing, NULL, gap);
    if (!y.used)
        return false;
    // There is room on both sides of the line, whichever the points are on.
    vb_scale_include(&y, 0.5);
    vb_scale_include(&y, 2);
    vb_svg_heading(svg, baseline.heading);
    vb_scales_draw(svg, &x, &y, 170);
    double even = vb_scale_place(&y, 1);
    vb_svg_rule(svg, VB_SOLID, VB_PLOT_LEFT, even, VB_SVG_RIGHT, even);
    for (size_t i = VB_COUNT(ways); i--;)
        vb_series_draw(svg, &series[i]);
    return true;
}

// Only a job that tried a BLAS has this panel.
static bool draw_blas_panel(struct vb_svg *svg, const struct vb_result *result,
                            const struct vb_offload_panel *panel, struct vb_text *gap) {
    bool tried = false;
    struct vb_phrase heading = {""};
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!vb_id_selects(record->id, panel->cases))
            continue;
        tried |= vb_blas_was_tried(record);
        if (vb_record_figure(record, "blas").rounds)
            heading = vb_phrase("Against %s", vb_show_blas(record).text);
    }
    struct host_baseline blas = {"blas", heading.text, "Speed-up over the BLAS (1x is break-even)"};
    return tried && draw_panel(svg, result, panel, blas, gap);
}

bool vb_draw_offload(struct vb_svg *svg, struct vb_chart_job *job) {
    svg->y = 6;
    vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
    for (size_t i = 0; i < VB_COUNT(ways); i++)
        vb_svg_legend(svg, (struct vb_marker){i}, ways[i].name);
    bool drawn = false;
    for (size_t i = 0; i < VB_COUNT(vb_offload_panels); i++) {
        struct host_baseline loop = {"c_loop", vb_offload_panels[i].heading,
                                     "Speed-up over the C loop (1x is break-even)"};
        drawn |= draw_panel(svg, &job->device->shown, &vb_offload_panels[i], loop, job->notes);
        drawn |= draw_blas_panel(svg, &job->device->shown, &vb_offload_panels[i], job->notes);
    }
    return drawn;
}
