// Draws where a first call's time goes: in stages for all devices, and step by step for one.
#include "findings/charted.h"
#include "report/charts/draw.h"

#include <math.h>

enum call_stage { INSTANCE, DEVICE, PIPELINE, DATA, SUBMIT, REST, STAGES };

static const char *const stage_names[STAGES] = {
    "loader, instance", "device", "shader, pipeline", "buffers, transfers", "record, first submit", "rest",
};

// The steps are in the order in which they happen.
static const struct {
    const char *metric, *name;
    enum call_stage stage;
} steps[] = {
    {"loader", "loader", INSTANCE},
    {"instance", "instance", INSTANCE},
    {"device", "device", DEVICE},
    {"allocation", "allocation", DATA},
    {"shader_module", "shader module", PIPELINE},
    {"pipeline", "pipeline", PIPELINE},
    {"upload", "upload", DATA},
    {"record", "record", SUBMIT},
    {"first_submit", "first submit", SUBMIT},
    {"download", "download", DATA},
    {"rest", "rest", REST},
};

struct call_times {
    struct vb_figure total, steps[VB_COUNT(steps)];
    double stages[STAGES], sum; // the sum is 0 if there is nothing to draw
    struct vb_chart_gap gap;
};

static struct call_times call_of(const struct vb_result *result) {
    struct call_times call = {0};
    const struct vb_record *record = vb_gap_case(&call.gap, result, VB_FIRST_CALL_CASE);
    if (!record)
        return call;
    call.total = vb_gap_figure(&call.gap, record, "total");
    for (size_t i = 0; call.total.rounds && i < VB_COUNT(steps); i++) {
        call.steps[i] = vb_gap_figure(&call.gap, record, steps[i].metric);
        call.stages[steps[i].stage] += call.steps[i].median;
        call.sum += call.steps[i].median;
    }
    return call;
}

static struct vb_phrase show_total(const struct call_times *call) {
    if (call->sum <= 0)
        return vb_phrase("no figures");
    return vb_show_noisy(vb_show_quantity(VB_TIME, call->total.median), call->total.spread);
}

static void draw_stages(struct vb_svg *svg, const struct vb_scale *axis, const struct call_times *call) {
    double before = 0;
    for (size_t i = 0; i < STAGES; i++) {
        if (call->stages[i] <= 0)
            continue;
        double left = vb_scale_place(axis, before);
        before += call->stages[i];
        double width = vb_scale_place(axis, before) - left;
        struct vb_phrase tooltip =
            vb_phrase("%s: %s", stage_names[i], vb_show_quantity(VB_TIME, call->stages[i]).text);
        vb_svg_group(svg, (struct vb_marker){i});
        vb_svg_bar(svg, left, svg->y, width > 3 ? width - 1 : width, 18, tooltip.text);
        if (width > 13)
            vb_svg_mark(svg, (struct vb_marker){i, .hollow = true}, left + width / 2, svg->y + 9,
                        tooltip.text);
        vb_svg_group_end(svg);
    }
}

bool vb_draw_first_call(struct vb_svg *svg, struct vb_chart_job *job) {
    const struct vb_report_model *model = job->model;
    struct vb_scale axis = {"Time", VB_LINEAR, VB_TIME, .from = VB_SVG_LEFT, .to = VB_SVG_RIGHT - 24};
    vb_scale_include(&axis, 0);
    for (size_t i = 0; i < model->count; i++) {
        struct call_times call = call_of(&model->devices[i].shown);
        vb_scale_include(&axis, call.sum);
        vb_gap_describe(&call.gap, model->count > 1 ? model->devices[i].label : NULL, job->notes);
    }
    if (axis.high <= 0)
        return false;
    vb_scale_choose_ticks(&axis, 7);
    vb_svg_heading(svg, VB_FIRST_CALL_HEADING);
    for (size_t i = 0; i < STAGES; i++)
        vb_svg_legend(svg, (struct vb_marker){i}, stage_names[i]);
    for (size_t i = 0; i < model->count; i++) {
        struct call_times call = call_of(&model->devices[i].shown);
        svg->y += 7;
        vb_svg_device(svg, VB_SVG_LEFT, &model->devices[i], show_total(&call).text, call.gap.first);
        if (call.sum <= 0)
            continue;
        for (size_t tick = 0; tick < axis.tick_count; tick++) {
            double x = vb_scale_place(&axis, axis.ticks[tick]);
            vb_svg_rule(svg, VB_GRID, x, svg->y, x, svg->y + 18);
        }
        draw_stages(svg, &axis, &call);
        svg->y += 18;
    }
    vb_scale_draw_x(svg, &axis, svg->y);
    return true;
}

bool vb_draw_first_call_steps(struct vb_svg *svg, struct vb_chart_job *job) {
    struct call_times call = call_of(&job->device->shown);
    vb_gap_describe(&call.gap, NULL, job->notes);
    if (call.sum <= 0)
        return false;
    struct vb_scale axis = {"Time since the start", VB_LINEAR, VB_TIME, .from = 116, .to = 344};
    vb_scale_include(&axis, 0);
    vb_scale_include(&axis, call.sum);
    vb_scale_choose_ticks(&axis, 4);
    vb_svg_heading(svg, VB_FIRST_CALL_HEADING);
    vb_svg_device(svg, VB_SVG_LEFT, job->device, show_total(&call).text, "");
    double y = svg->y + 8, before = 0;
    size_t rows = VB_COUNT(steps);
    svg->y = y + VB_SVG_LINE * (double)rows;
    vb_scale_draw_x(svg, &axis, y);
    for (size_t i = 0; i < rows; i++) {
        double time = call.steps[i].median, middle = y + VB_SVG_LINE * ((double)i + 0.5);
        vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, middle}, steps[i].name);
        if (time <= 0) {
            vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT, middle, VB_END, .muted = true}, "no figure");
            continue;
        }
        struct vb_word word = vb_show_quantity(VB_TIME, time);
        double left = vb_scale_place(&axis, before), share = 100 * time / call.sum;
        struct vb_phrase tooltip =
            vb_phrase("%s: %s", steps[i].name, vb_show_noisy(word, call.steps[i].spread).text);
        before += time;
        vb_svg_group(svg, (struct vb_marker){steps[i].stage});
        vb_svg_bar(svg, left, middle - 7, fmax(vb_scale_place(&axis, before) - left, 1), 14, tooltip.text);
        vb_svg_group_end(svg);
        vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT - 46, middle, VB_END, .max_width = 80}, word.text);
        VB_FORMAT(word.text, "%s%.0f%%", share < 1 ? "<" : "", fmax(share, 1));
        vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT, middle, VB_END, .muted = true}, word.text);
    }
    return true;
}
