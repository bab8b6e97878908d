// Draws the times of pipeline creation, dispatch and execution, in a row for each kernel.
#include "report/charts/draw.h"
#include "result/id.h"

#include <math.h>
#include <string.h>

enum { MAX_KERNELS = 64, ROW = 19, PLOT_LEFT = 160 };

// The last two are often equal, so one is hollow and they are set a little apart.
static const struct {
    const char *metric, *name;
    struct vb_marker marker;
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

// Chooses the smallest measured case of each kernel, or else one that says why none was measured.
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

struct kernel_row {
    struct vb_figure figures[VB_COUNT(times)];
    double longest; // 0 if it has no figures
};

// Returns the times of a case, and widens the axis for them.
static struct kernel_row row_of(const struct vb_record *record, struct vb_scale *axis,
                                struct vb_chart_gap *gap) {
    struct kernel_row row = {0};
    bool measured = vb_record_measured(record);
    // A transfer has no shader, so its pipeline is not missing.
    bool transfer = measured && !vb_record_find(record, times[0].metric) && !record->details.spirv[0];
    size_t end = measured ? VB_COUNT(times) : 1; // a case that did not run counts as missing only once
    for (size_t i = transfer ? 1 : 0; i < end; i++) {
        row.figures[i] = vb_gap_figure(gap, record, times[i].metric);
        row.longest = fmax(row.longest, row.figures[i].median);
        if (row.figures[i].rounds)
            vb_scale_include(axis, row.figures[i].median);
    }
    return row;
}

static void draw_name(struct vb_svg *svg, const struct vb_scale *axis, const struct vb_record *record,
                      double longest, double y) {
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, y, .max_width = PLOT_LEFT - 14, .tooltip = record->id},
                vb_kernel_marked(record->id, record->vendor_specific).text);
    if (longest > 0)
        vb_svg_rule(svg, VB_GRID, PLOT_LEFT, y, vb_scale_place(axis, longest), y);
    else
        vb_svg_text(svg, (struct vb_label){PLOT_LEFT + 10, y, .muted = true, .tooltip = record->reason},
                    vb_record_measured(record) ? "no figures" : vb_status_names[record->status]);
}

bool vb_draw_kernels(struct vb_svg *svg, struct vb_chart_job *job) {
    struct vb_scale axis = {"Time (log scale)", VB_DECADES, VB_TIME, .from = PLOT_LEFT + 4,
                            .to = VB_SVG_RIGHT - 18};
    const struct vb_record *cases[MAX_KERNELS];
    struct kernel_row rows[MAX_KERNELS];
    size_t count = choose_cases(&job->device->shown, cases, &job->gap);
    for (size_t i = 0; i < count; i++)
        rows[i] = row_of(cases[i], &axis, &job->gap);
    if (!axis.used)
        return false;
    vb_scale_choose_ticks(&axis, 6);
    vb_svg_heading(svg, "The smallest case of each kernel");
    vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
    for (size_t i = 0; i < VB_COUNT(times); i++)
        vb_svg_legend(svg, times[i].marker, times[i].name);
    double top = svg->y + 6;
    svg->y = top + ROW * (double)count;
    vb_scale_draw_x(svg, &axis, top);
    for (size_t i = 0; i < count; i++)
        draw_name(svg, &axis, cases[i], rows[i].longest, top + ROW * ((double)i + 0.5));
    for (size_t t = 0; t < VB_COUNT(times); t++) {
        vb_svg_group(svg, times[t].marker);
        for (size_t i = 0; i < count; i++) {
            struct vb_figure figure = rows[i].figures[t];
            if (!figure.rounds)
                continue;
            struct vb_phrase time = vb_show_noisy(vb_show_quantity(VB_TIME, figure.median), figure.spread);
            vb_svg_mark(svg, times[t].marker, vb_scale_place(&axis, figure.median),
                        top + ROW * ((double)i + 0.5) - times[t].lift,
                        vb_phrase("%s: %s", times[t].name, time.text).text);
        }
        vb_svg_group_end(svg);
    }
    return true;
}
