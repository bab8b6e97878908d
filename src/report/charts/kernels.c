// Draws the costs of each kernel: a line of figures, and under it the same figures as marks on one scale.
#include "report/charts/draw.h"
#include "report/costs.h"
#include "result/id.h"

#include <string.h>

// The names of the columns and the scale are repeated for each panel, so that they are never far away.
enum { MAX_KERNELS = 64, PANEL_KERNELS = 12 };

enum { ROW = 38, COLUMN = 68, PLOT_LEFT = VB_SVG_RIGHT - VB_COST_COUNT * COLUMN };

// The last two are often equal, so one is hollow and they are set a little apart.
static const struct {
    struct vb_marker marker;
    double lift;
} looks[VB_COST_COUNT] = {
    [VB_COST_PIPELINE] = {{2}},      [VB_COST_FIRST_DISPATCH] = {{1}},
    [VB_COST_DISPATCH] = {{4}},      [VB_COST_ROUND_TRIP] = {{3, .hollow = true}, 2},
    [VB_COST_EXECUTION] = {{0}, -2},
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
        if (!vb_record_has_costs(record))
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
    const struct vb_record *record;
    struct vb_figure figures[VB_COST_COUNT];
    bool has_figures;
};

// Returns the costs of a case, and widens the axis for them.
static struct kernel_row row_of(const struct vb_record *record, struct vb_scale *axis,
                                struct vb_chart_gap *gap) {
    struct kernel_row row = {record};
    if (!vb_record_measured(record)) {
        vb_gap_figure(gap, record, NULL); // A case that did not run counts as missing only once.
        return row;
    }
    // A transfer has no shader, so its pipeline is not missing.
    bool transfer = !vb_record_find(record, vb_costs[VB_COST_PIPELINE].metric) && !record->details.spirv[0];
    for (enum vb_cost cost = 0; cost < VB_COST_COUNT; cost++) {
        if (transfer && cost == VB_COST_PIPELINE)
            continue;
        struct vb_figure figure = vb_cost_figure(record, cost);
        if (!vb_gap_figure(gap, record, vb_costs[cost].metric).rounds || !vb_drawable(figure.median))
            continue;
        row.figures[cost] = figure;
        row.has_figures = true;
        vb_scale_include(axis, figure.median);
    }
    return row;
}

static double column_middle(enum vb_cost cost) {
    return PLOT_LEFT + COLUMN * ((double)cost + 0.5);
}

// Each column is headed by its mark and its name, which takes two lines if it has two words.
static void draw_titles(struct vb_svg *svg) {
    enum { LINE = 16 };
    double bottom = svg->y + 2.5 * LINE;
    for (enum vb_cost cost = 0; cost < VB_COST_COUNT; cost++) {
        const char *name = vb_costs[cost].name, *space = strchr(name, ' ');
        double x = column_middle(cost);
        vb_svg_group(svg, looks[cost].marker);
        vb_svg_mark(svg, looks[cost].marker, x, bottom - (space ? 2 : 1) * LINE, NULL);
        vb_svg_group_end(svg);
        if (space)
            vb_svg_text(svg, (struct vb_label){x, bottom - LINE, VB_MIDDLE},
                        vb_phrase("%.*s", (int)(space - name), name).text);
        vb_svg_text(svg, (struct vb_label){x, bottom, VB_MIDDLE}, space ? space + 1 : name);
    }
    svg->y = bottom + 12;
}

static void draw_costs(struct vb_svg *svg, const struct vb_scale *axis, const struct kernel_row *row,
                       double text_y) {
    double marks_y = text_y + 17;
    for (size_t i = 0; i < axis->tick_count; i++) {
        double x = vb_scale_place(axis, axis->ticks[i]);
        vb_svg_rule(svg, VB_GRID, x, marks_y - 6, x, marks_y + 6);
    }
    vb_svg_rule(svg, VB_GRID, axis->from, marks_y, axis->to, marks_y);
    for (enum vb_cost cost = 0; cost < VB_COST_COUNT; cost++) {
        struct vb_figure figure = row->figures[cost];
        struct vb_word time = figure.rounds ? vb_show_time(figure.median) : (struct vb_word){"-"};
        vb_svg_text(svg, (struct vb_label){column_middle(cost), text_y, VB_MIDDLE, .muted = !figure.rounds},
                    time.text);
        if (!figure.rounds)
            continue;
        struct vb_phrase tooltip =
            vb_phrase("%s: %s", vb_costs[cost].name, vb_show_noisy(time, figure.spread).text);
        vb_svg_group(svg, looks[cost].marker);
        vb_svg_mark(svg, looks[cost].marker, vb_scale_place(axis, figure.median), marks_y - looks[cost].lift,
                    tooltip.text);
        vb_svg_group_end(svg);
    }
}

// A name that is too long for one line continues on a second, after its family or before its mark as
// a vendor's own.
static void draw_name(struct vb_svg *svg, const struct vb_record *record, double y) {
    struct vb_label label = {VB_SVG_LEFT, y, .max_width = PLOT_LEFT - VB_SVG_LEFT, .tooltip = record->id};
    struct vb_phrase name = vb_kernel_marked(record->id, record->vendor_specific);
    size_t split =
        record->vendor_specific ? vb_id_kernel_length(record->id) : vb_id_family_length(record->id);
    if (vb_svg_text_width(name.text) <= label.max_width || !name.text[split]) {
        vb_svg_text(svg, label, name.text);
        return;
    }
    label.max_width += 8; // The estimate of a width errs on the wide side, and a part should not be cut.
    vb_svg_text(svg, label, vb_phrase("%.*s", (int)split + 1, name.text).text);
    label.y += 16;
    vb_svg_text(svg, label, name.text + split + 1);
}

static void draw_panel(struct vb_svg *svg, const struct vb_scale *axis, const struct kernel_row *rows,
                       size_t count) {
    svg->y += 6;
    draw_titles(svg);
    for (size_t i = 0; i < count; i++) {
        const struct vb_record *record = rows[i].record;
        double y = svg->y + 11;
        if (i % 2 == 0)
            vb_svg_shade(svg, VB_SVG_LEFT - 4, ROW);
        draw_name(svg, record, y);
        if (rows[i].has_figures)
            draw_costs(svg, axis, &rows[i], y);
        else
            vb_svg_text(svg, (struct vb_label){PLOT_LEFT + 8, y, .muted = true, .tooltip = record->reason},
                        vb_record_measured(record) ? "no figures" : vb_status_names[record->status]);
        svg->y += ROW;
    }
    vb_scale_draw_x(svg, axis, svg->y);
}

bool vb_draw_kernels(struct vb_svg *svg, struct vb_chart_job *job) {
    struct vb_scale axis = {"Time (log scale)", VB_DECADES, VB_TIME, .from = PLOT_LEFT + 8,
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
    size_t panels = (count + PANEL_KERNELS - 1) / PANEL_KERNELS;
    for (size_t i = 0; i < panels; i++) {
        size_t first = count * i / panels, end = count * (i + 1) / panels;
        draw_panel(svg, &axis, rows + first, end - first);
    }
    return true;
}
