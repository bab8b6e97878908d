// Draws one device's variants of a kernel as bars: one of each variant's rate, or one of each of its times.
#include "report/charts/draw.h"
#include "report/charts/variants.h"
#include "report/conditions.h"
#include "result/ceiling.h"

#include <math.h>
#include <string.h>

enum { MAX_VARIANTS = 32, MAX_METRICS = VB_COLOURS };

// A row has a name, a bar and a figure. The bars start at the same place however short the names are.
enum { ROW = 20, BAR = 12, BARS_LEFT = 200, METRIC_BARS_LEFT = 110, BARS_RIGHT = VB_SVG_RIGHT - 104 };

struct variant_case {
    struct vb_chart_variant name;
    const struct vb_record *record;
};

struct chart_bar {
    const char *name;
    const struct vb_record *record;
    double value, spread; // the value is 0 if there is no figure
    struct vb_word shown;
    size_t colour;
};

static bool is_larger(const struct vb_record *a, const struct vb_record *b) {
    return vb_record_measured(a) && (!vb_record_measured(b) || a->work > b->work);
}

// Chooses the largest measured case of each variant, or else one that says why none was measured.
static size_t choose_cases(struct vb_chart_job *job, struct variant_case *cases) {
    const struct vb_result *result = &job->device->shown;
    size_t count = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!vb_id_selects(record->id, job->sweep->cases))
            continue;
        struct vb_chart_variant name = vb_chart_variant_of(job->sweep, record);
        size_t at = 0;
        while (at < count && strcmp(cases[at].name.text, name.text))
            at++;
        if (at == MAX_VARIANTS)
            vb_gap_add(&job->gap, "%s (the chart is full)", record->id);
        else if (at == count)
            cases[count++] = (struct variant_case){name, record};
        else if (is_larger(record, cases[at].record))
            cases[at].record = record;
    }
    if (!count)
        vb_gap_add(&job->gap, "%s (not in the run)", job->sweep->cases);
    return count;
}

static void draw_missing(struct vb_svg *svg, double x, const struct vb_record *record) {
    vb_svg_text(svg, (struct vb_label){x, svg->y + ROW / 2.0, .muted = true, .tooltip = record->reason},
                vb_record_measured(record) ? "no figure" : vb_status_names[record->status]);
    svg->y += ROW;
}

static void draw_bar(struct vb_svg *svg, const struct vb_scale *scale, const struct chart_bar *bar) {
    double y = svg->y + ROW / 2.0;
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, y, .max_width = scale->from - VB_SVG_LEFT}, bar->name);
    if (bar->value <= 0) {
        draw_missing(svg, scale->from + 4, bar->record);
        return;
    }
    struct vb_phrase tooltip = vb_show_noisy(bar->shown, bar->spread);
    VB_EXTEND(tooltip.text, ": %s, %s", bar->name, bar->record->id);
    vb_phrase_join(&tooltip, "; ", vb_show_record_caveats(bar->record).text);
    double width = fmax(vb_scale_place(scale, bar->value) - scale->from, 1);
    vb_svg_group(svg, (struct vb_marker){bar->colour});
    vb_svg_bar(svg, scale->from, y - BAR / 2.0, width, BAR, tooltip.text);
    vb_svg_group_end(svg);
    double low = vb_scale_place(scale, bar->value * (1 - vb_noise(bar->spread)));
    double high = vb_scale_place(scale, bar->value * (1 + vb_noise(bar->spread)));
    if (high - low > 2)
        vb_svg_rule(svg, VB_SOLID, low, y, high, y);
    vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT, y, VB_END}, bar->shown.text);
    svg->y += ROW;
}

// Draws a dashed line across the rows from `top` on.
static void draw_ceiling(struct vb_svg *svg, const struct vb_scale *scale, double value, double top) {
    double x = vb_scale_place(scale, value);
    vb_svg_rule(svg, VB_DASHED, x, top, x, svg->y);
}

// Returns a scale from 0 to the end of the longest whisker.
static struct vb_scale scale_for(const struct chart_bar *bars, size_t count, double left) {
    struct vb_scale scale = {.spacing = VB_LINEAR, .from = left, .to = BARS_RIGHT};
    vb_scale_include(&scale, 0);
    for (size_t i = 0; i < count; i++)
        vb_noise_include(&scale, bars[i].value, bars[i].spread);
    return scale;
}

// A rate in bytes depends on the size. So unless all the bars have one size, each gives its own in its name.
static void name_sizes(struct variant_case *cases, size_t count) {
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < count; i++) {
        if (!vb_record_measured(cases[i].record))
            continue;
        least = fmin(least, cases[i].record->work);
        most = fmax(most, cases[i].record->work);
    }
    for (size_t i = 0; least < most && most < 0x1p63 && i < count; i++) {
        const struct vb_record *record = cases[i].record;
        if (vb_record_measured(record) && record->work > 0 && !strcmp(record->work_unit, "B"))
            VB_EXTEND(cases[i].name.text, ", %s", vb_show_bytes((uint64_t)record->work).text);
    }
}

// Returns whether a ceiling was drawn. All the rates share one scale.
static bool draw_rates(struct vb_svg *svg, struct vb_chart_job *job, const struct variant_case *cases,
                       size_t count) {
    struct chart_bar bars[MAX_VARIANTS];
    double ceilings[MAX_VARIANTS];
    for (size_t i = 0; i < count; i++) {
        const struct vb_record *record = cases[i].record;
        double rate = vb_gap_rate(&job->gap, record), share = vb_ceiling_share(&job->device->shown, record);
        bars[i] = (struct chart_bar){cases[i].name.text, record, rate, vb_record_figure(record, NULL).spread,
                                     vb_show_si(rate, vb_phrase("%s/s", record->work_unit).text)};
        ceilings[i] = share > 0 && vb_drawable(rate / share) ? rate / share : 0;
    }
    struct vb_scale scale = scale_for(bars, count, BARS_LEFT);
    for (size_t i = 0; i < count; i++)
        vb_scale_include(&scale, ceilings[i]);
    bool has_ceiling = false;
    for (size_t i = 0; i < count; i++) {
        draw_bar(svg, &scale, &bars[i]);
        if (ceilings[i] > 0)
            draw_ceiling(svg, &scale, ceilings[i], svg->y - ROW);
        has_ceiling |= ceilings[i] > 0;
    }
    return has_ceiling;
}

// Returns whether a ceiling was drawn. Variants do different work, so each has a scale of its own.
static bool draw_times(struct vb_svg *svg, struct vb_chart_job *job, const struct variant_case *variant) {
    const struct vb_record *record = variant->record;
    svg->y += 6;
    vb_svg_shade(svg, VB_SVG_LEFT - 4, ROW);
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, svg->y + ROW / 2.0, .tooltip = record->id},
                variant->name.text);
    svg->y += ROW;
    if (!vb_record_measured(record)) {
        vb_gap_figure(&job->gap, record, NULL);
        draw_missing(svg, VB_SVG_LEFT, record);
        return false;
    }
    struct vb_word names[MAX_METRICS];
    struct chart_bar bars[MAX_METRICS];
    size_t count = 0;
    const char *metrics = job->sweep->metrics;
    for (; count < MAX_METRICS && vb_next_word(&metrics, " ", &names[count]); count++) {
        struct vb_figure time = vb_gap_figure(&job->gap, record, names[count].text);
        bars[count] = (struct chart_bar){names[count].text,         record, time.median, time.spread,
                                         vb_show_time(time.median), count};
    }
    struct vb_scale scale = scale_for(bars, count, METRIC_BARS_LEFT);
    double top = svg->y;
    for (size_t i = 0; i < count; i++)
        draw_bar(svg, &scale, &bars[i]);
    double least = vb_ceiling_share(&job->device->shown, record) * vb_record_figure(record, NULL).median;
    if (!vb_drawable(least) || scale.high <= 0)
        return false;
    draw_ceiling(svg, &scale, least, top);
    return true;
}

bool vb_draw_variant_bars(struct vb_svg *svg, struct vb_chart_job *job) {
    const struct vb_sweep_chart *sweep = job->sweep;
    struct variant_case cases[MAX_VARIANTS];
    size_t count = choose_cases(job, cases);
    job->title = sweep->heading;
    vb_svg_heading(svg, sweep->heading);
    vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
    bool has_ceiling = false, has_figures = false;
    for (size_t i = 0; i < count; i++) {
        has_figures |= vb_record_measured(cases[i].record);
        if (sweep->metrics[0])
            has_ceiling |= draw_times(svg, job, &cases[i]);
    }
    if (!sweep->metrics[0]) {
        name_sizes(cases, count);
        has_ceiling = draw_rates(svg, job, cases, count);
    }
    double y = svg->y + 6 + ROW / 2.0;
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, y, .muted = true, .max_width = BARS_RIGHT - VB_SVG_LEFT},
                sweep->x_label);
    if (has_ceiling) {
        double x = VB_SVG_RIGHT - vb_svg_text_width("ceiling") - 6;
        vb_svg_rule(svg, VB_DASHED, x, y - 8, x, y + 8);
        vb_svg_text(svg, (struct vb_label){VB_SVG_RIGHT, y, VB_END, .muted = true}, "ceiling");
    }
    svg->y += 6 + ROW;
    return has_figures;
}
