// Pipeline, dispatch and execution for each kernel.
#include "report/charts/draw.h"
#include "report/charts/series.h"
#include "result/id.h"

#include <string.h>

enum { MAX_KERNELS = 64, ROW = 19, PLOT_LEFT = 160 };

// The last two are often equal, so one is hollow and they are set a little apart.
static const struct {
    const char *metric, *name;
    struct vb_look look;
    double lift;
} times[] = {
    {"pipeline", "pipeline", {2}},
    {"first_dispatch", "first dispatch", {1}},
    {"round_trip", "dispatch", {3, .hollow = true}, 2},
    {"execute", "execution", {0}, -2},
};

static bool is_smaller(const struct vb_record *a, const struct vb_record *b) {
    return vb_record_measured(a) && (!vb_record_measured(b) || a->work < b->work);
}

// For each kernel its smallest measured case, or else one that says why there is none.
static size_t choose_cases(const struct vb_result *result, const struct vb_record **cases,
                           struct vb_chart_gap *gap) {
    size_t count = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (strcmp(record->primary, "execute")) // It is a host benchmark, with metrics of its own.
            continue;
        size_t at = 0;
        while (at < count && !vb_same_kernel(cases[at]->id, record->id))
            at++;
        if (at == MAX_KERNELS)
            vb_gap_add(gap, "%s (the chart is full)", record->id);
        else if (at == count)
            cases[count++] = record;
        else if (is_smaller(record, cases[at]))
            cases[at] = record;
    }
    if (!count)
        vb_gap_add(gap, "any kernel (none is in the run)");
    return count;
}

struct row {
    struct vb_figure figures[VB_COUNT(times)];
    struct vb_scale range;
};

static struct row row_of(const struct vb_record *record, struct vb_chart_gap *gap) {
    struct row row = {0};
    for (size_t i = 0; i < (vb_record_measured(record) ? VB_COUNT(times) : 1); i++) {
        // A transfer has no shader, so its pipeline is not missing.
        if (!i && vb_record_measured(record) && !vb_record_find(record, times[i].metric) &&
            !record->details.spirv[0])
            continue;
        row.figures[i] = vb_gap_figure(gap, record, times[i].metric);
        if (row.figures[i].rounds)
            vb_scale_include(&row.range, row.figures[i].median);
    }
    return row;
}

static void draw_name(struct vb_svg *svg, const struct vb_scale *axis, const struct vb_record *record,
                      const struct row *row, double y) {
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, y, .room = PLOT_LEFT - 14, .tip = record->id}, "%s",
                vb_kernel_marked(record->id, record->vendor_specific).text);
    if (row->range.used)
        vb_svg_rule(svg, VB_GRID, PLOT_LEFT, y, vb_scale_place(axis, row->range.high), y);
    else
        vb_svg_text(svg, (struct vb_label){PLOT_LEFT + 10, y, .muted = true, .tip = record->reason}, "%s",
                    vb_record_measured(record) ? "no figures" : vb_status_names[record->status]);
}

bool vb_draw_kernels(struct vb_text *out, const struct vb_report_model_device *device, struct vb_text *gap) {
    struct vb_scale axis = {"Time (log scale)", VB_DECADES, VB_TIME, .from = PLOT_LEFT + 4,
                            .to = VB_SVG_RIGHT - 18};
    const struct vb_record *cases[MAX_KERNELS];
    struct row rows[MAX_KERNELS];
    struct vb_chart_gap missing = {0};
    size_t count = choose_cases(&device->shown, cases, &missing);
    for (size_t i = 0; i < count; i++) {
        rows[i] = row_of(cases[i], &missing);
        if (rows[i].range.used) {
            vb_scale_include(&axis, rows[i].range.low);
            vb_scale_include(&axis, rows[i].range.high);
        }
    }
    vb_gap_say(&missing, NULL, gap);
    if (!axis.used)
        return false;
    vb_scale_settle(&axis, 6);
    struct vb_svg svg = {0};
    vb_svg_heading(&svg, "The smallest case of each kernel");
    vb_svg_device(&svg, VB_SVG_LEFT, device, "", "");
    double x = 0;
    for (size_t i = 0; i < VB_COUNT(times); i++)
        vb_svg_key(&svg, &x, times[i].look, times[i].name);
    double top = svg.y += 6;
    svg.y += ROW * (double)count;
    vb_scale_draw_x(&svg, &axis, top);
    for (size_t i = 0; i < count; i++)
        draw_name(&svg, &axis, cases[i], &rows[i], top + ROW * ((double)i + 0.5));
    for (size_t t = 0; t < VB_COUNT(times); t++) {
        vb_svg_group(&svg, times[t].look);
        for (size_t i = 0; i < count; i++) {
            struct vb_figure figure = rows[i].figures[t];
            if (!figure.rounds)
                continue;
            char tip[140];
            VB_FORMAT(tip, "%s: %s%s", times[t].name, vb_show_quantity(VB_TIME, figure.median).text,
                      vb_show_noise(figure.spread).text);
            vb_svg_mark(&svg, times[t].look, vb_scale_place(&axis, figure.median),
                        top + ROW * ((double)i + 0.5) - times[t].lift, tip);
        }
        vb_svg_group_end(&svg);
    }
    return vb_svg_finish(&svg, out, "Pipeline, dispatch and execution", device->label);
}
