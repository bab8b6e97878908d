// Draws a device's headline figures over its runs, with driver changes and the runs' verdicts.
#include "base/stats.h"
#include "report/charts/draw.h"
#include "report/headline.h"
#include "result/id.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_COLUMNS = 64, // more runs than this share columns, so the chart does not grow with them
    MAX_MARKED = 24,  // more columns than this have only a line
    MAX_LISTED = 4,   // events of each kind that are listed in words
    PLOT_LEFT = 198,
    STRIP = 30,   // the height of one headline's plot
    BETWEEN = 20, // the space above it
};

enum run_event { DRIVER_CHANGE, REGRESSION, BROKEN_RUN, UNDECIDED_RUN, RUN_EVENTS };

// Rates are blue circles, driver changes grey diamonds, and regressions red triangles that point down. A
// broken run is red too but has another shape, and an undecided one is hollow.
static const struct vb_marker rate_marker = {0}, event_markers[RUN_EVENTS] = {{29}, {19}, {1}, {4, true}};
static const char *const event_names[RUN_EVENTS] = {"driver changes", "runs that regressed", "broken runs",
                                                    "undecided runs"};

struct timeline {
    const struct vb_report_model_device *device;
    const struct vb_report_model_run *runs;
    size_t count, columns;
};

static size_t first_run(const struct timeline *line, size_t column) {
    return column * line->count / line->columns;
}

static double column_x(const struct timeline *line, size_t column) {
    double share = line->columns > 1 ? (double)column / (double)(line->columns - 1) : 0.5;
    return PLOT_LEFT + 8 + share * (VB_SVG_RIGHT - PLOT_LEFT - 16);
}

// Returns a text such as "2026-01-31 12:00".
static struct vb_word show_date(const struct vb_report_model_run *run) {
    struct vb_word word = {"undated"};
    if (run->started[0])
        vb_format(word.text, sizeof "2026-01-31 12:00", "%s", run->started);
    if (word.text[10] == 'T')
        word.text[10] = ' ';
    return word;
}

static double round_to_two_digits(double value, double (*rounding)(double)) {
    double step = pow(10, floor(log10(value)) - 1);
    return rounding(value / step) * step;
}

// The range spans at least 10 % each way, so that noise does not look like a change.
static struct vb_scale strip_axis(const struct timeline *line, size_t headline) {
    struct vb_scale axis = {.spacing = VB_LINEAR, .quantity = VB_AMOUNT, .tick_count = 2};
    for (size_t i = 0; i < line->count; i++)
        if (vb_drawable(line->runs[i].rates[headline]))
            vb_noise_include(&axis, line->runs[i].rates[headline],
                             line->count > line->columns ? 0 : line->runs[i].spreads[headline]);
    if (axis.used) {
        double middle = (axis.low + axis.high) / 2;
        axis.ticks[0] = axis.low = round_to_two_digits(fmin(axis.low, 0.9 * middle), floor);
        axis.ticks[1] = axis.high = round_to_two_digits(fmax(axis.high, 1.1 * middle), ceil);
    }
    return axis;
}

struct run_column {
    double rate, low, high; // the rate is 0 if no run has one
};

// Where runs share columns, their range takes the place of their noise. `rates` has room for them.
static struct run_column column_of(const struct timeline *line, size_t column, size_t headline,
                                   double *rates) {
    size_t count = 0;
    double noise = 0;
    for (size_t i = first_run(line, column); i < first_run(line, column + 1); i++)
        if (vb_drawable(line->runs[i].rates[headline])) {
            rates[count++] = line->runs[i].rates[headline];
            noise = line->count == line->columns ? vb_noise(line->runs[i].spreads[headline]) : 0;
        }
    if (!count)
        return (struct run_column){0};
    double median = vb_median(rates, count); // this also sorts them
    return (struct run_column){median, rates[0] * (1 - noise), rates[count - 1] * (1 + noise)};
}

static void draw_rates(struct vb_svg *svg, const struct timeline *line, size_t headline,
                       const struct vb_scale *axis, const char *unit) {
    struct run_column columns[MAX_COLUMNS + 1] = {0};
    struct vb_text path = {0}, band = {0};
    double *rates = calloc(line->count / line->columns + 1, sizeof *rates);
    svg->body.failed |= !rates;
    for (size_t i = 0; rates && i < line->columns; i++) {
        columns[i] = column_of(line, i, headline, rates);
        if (columns[i].rate <= 0)
            continue;
        vb_svg_point(&path, i && columns[i - 1].rate > 0, column_x(line, i),
                     vb_scale_place(axis, columns[i].rate));
        vb_svg_point(&band, false, column_x(line, i), vb_scale_place(axis, columns[i].low));
        vb_svg_point(&band, true, column_x(line, i), vb_scale_place(axis, columns[i].high));
    }
    free(rates);
    vb_svg_group(svg, rate_marker);
    vb_svg_path(svg, VB_BAND, &band);
    vb_svg_path(svg, VB_SOLID_LINE, &path);
    for (size_t i = 0; i < line->columns; i++) {
        bool alone = (!i || columns[i - 1].rate <= 0) && columns[i + 1].rate <= 0;
        if (columns[i].rate <= 0 || (line->columns > MAX_MARKED && !alone))
            continue;
        struct vb_phrase tooltip = vb_phrase("%s: %s", show_date(&line->runs[first_run(line, i)]).text,
                                             vb_show_si(columns[i].rate, unit).text);
        vb_svg_mark(svg, rate_marker, column_x(line, i), vb_scale_place(axis, columns[i].rate), tooltip.text);
    }
    vb_svg_group_end(svg);
}

static void draw_strip(struct vb_svg *svg, const struct timeline *line, size_t headline,
                       struct vb_chart_gap *gap) {
    const struct vb_headline *shown = vb_headlines_of(&line->device->shown).list[headline];
    const char *label = shown->label;
    const struct vb_record *record = vb_headline_case(shown, &line->device->shown);
    struct vb_scale axis = strip_axis(line, headline);
    if (!record || !axis.used) {
        if (!record || vb_gap_rate(gap, record) > 0)
            vb_gap_add(gap, "%s (not in the run)", label);
        return;
    }
    struct vb_phrase unit = vb_phrase("%s/s", record->work_unit);
    svg->y += BETWEEN;
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, svg->y + 6, .max_width = 140, .tooltip = record->id},
                label);
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, svg->y + 23, .muted = true, .max_width = 120}, unit.text);
    vb_svg_shade(svg, PLOT_LEFT, STRIP);
    vb_scale_draw_y(svg, &axis, PLOT_LEFT, STRIP);
    draw_rates(svg, line, headline, &axis, unit.text);
    if (line->count == 1)
        vb_svg_text(svg, (struct vb_label){column_x(line, 0) + 10, svg->y - STRIP / 2.0, .max_width = 125},
                    vb_show_si(line->runs[0].rates[headline], unit.text).text);
    size_t absent = 0;
    for (size_t i = 0; i < line->count; i++)
        absent += !vb_drawable(line->runs[i].rates[headline]);
    if (absent)
        vb_gap_add(gap, "%s (%zu of the runs did not measure the same work)", label, absent);
}

// Returns a text such as "7 slower, up to 2.00x in memory/read", which is short enough for one line.
static struct vb_phrase show_cases(size_t count, const char *kind, const struct vb_example_case *example) {
    struct vb_phrase words = vb_phrase("%zu %s", count, kind);
    if (example->ratio > 1)
        VB_EXTEND(words.text, ", %s%.3gx", count > 1 ? "up to " : "", example->ratio);
    else if (count > 1)
        VB_EXTEND(words.text, ", one");
    VB_EXTEND(words.text, " in %.*s", (int)vb_id_kernel_length(example->id), example->id);
    return words;
}

// Returns whether the run has this event, and describes it if so.
static bool describe(const struct vb_report_model_run *run, enum run_event event, char *text, size_t size) {
    const struct vb_assessment *found = &run->assessment;
    bool undecided = event == UNDECIDED_RUN && vb_assessment_is_undecided(found);
    struct vb_phrase words;
    if (event == DRIVER_CHANGE && run->driver_changed)
        words = vb_phrase("%s", run->driver);
    else if (event == REGRESSION && found->slower)
        words = show_cases(found->slower, "slower", &found->slowest);
    else if (event == BROKEN_RUN && found->broken)
        words = show_cases(found->broken, "broken", &found->first_broken);
    else if (event == BROKEN_RUN && found->changed)
        words = show_cases(found->changed, "with a changed output", &found->first_changed);
    else if (undecided && found->lost)
        words = show_cases(found->lost, "no longer measured", &found->first_lost);
    else if (undecided && found->doubts)
        words = show_cases(found->doubts, "in doubt", &found->doubtful);
    else if (undecided)
        words = vb_phrase("only %zu of its cases could be judged", found->judged);
    else
        return false;
    vb_format(text, size, "%s: %s", show_date(run).text, words.text);
    return true;
}

// Draws a row of marks at `y`. From a driver change, a line runs down through the plots.
static void draw_events(struct vb_svg *svg, const struct timeline *line, enum run_event event, double y) {
    char last[400], tooltip[440];
    size_t total = 0;
    vb_svg_group(svg, event_markers[event]);
    for (size_t column = 0; column < line->columns; column++) {
        size_t count = 0;
        for (size_t i = first_run(line, column); i < first_run(line, column + 1); i++)
            if (describe(&line->runs[i], event, last, sizeof last))
                count++;
        if (!count)
            continue;
        total += count;
        VB_FORMAT(tooltip, count > 1 ? "%s, and %zu before it" : "%s", last, count - 1);
        if (event == DRIVER_CHANGE)
            vb_svg_rule(svg, VB_DASHED, column_x(line, column), y, column_x(line, column), svg->y);
        vb_svg_mark(svg, event_markers[event], column_x(line, column), y, tooltip);
    }
    vb_svg_group_end(svg);
    vb_svg_text(svg, (struct vb_label){VB_SVG_LEFT, y}, vb_phrase("%s: %zu", event_names[event], total).text);
}

// Lists the newest few in words, because a chart that is shown as an image has no tooltips.
static void list_events(struct vb_svg *svg, const struct timeline *line, enum run_event event) {
    char text[400];
    for (size_t i = line->count, listed = 0; i > 0 && listed < MAX_LISTED; i--)
        if (describe(&line->runs[i - 1], event, text, sizeof text)) {
            svg->legend_x = 0;
            vb_svg_legend(svg, event_markers[event], text);
            listed++;
        }
}

static void draw_dates(struct vb_svg *svg, const struct timeline *line) {
    struct vb_label label = {PLOT_LEFT, svg->y + 20, .muted = true, .max_width = 134};
    if (line->count > 1) {
        vb_svg_text(svg, label, show_date(&line->runs[0]).text);
        label.x = VB_SVG_RIGHT;
        label.anchor = VB_END;
    } else {
        label.x = column_x(line, 0);
        label.anchor = VB_MIDDLE;
    }
    vb_svg_text(svg, label, show_date(&line->runs[line->count - 1]).text);
    vb_svg_text(svg,
                (struct vb_label){(PLOT_LEFT + VB_SVG_RIGHT) / 2.0, svg->y + 39, VB_MIDDLE, .muted = true},
                "Runs, in order (UTC)");
    svg->y += 52;
}

static void draw_heading(struct vb_svg *svg, const struct timeline *line) {
    size_t judged = 0;
    for (size_t i = 0; i < line->count; i++)
        judged += line->runs[i].assessment.compared && !vb_assessment_is_undecided(&line->runs[i].assessment);
    struct vb_phrase heading =
        vb_phrase("Headline rates over %zu run%s", line->count, line->count > 1 ? "s" : "");
    if (line->count > 1)
        VB_EXTEND(heading.text, ", %zu of them judged", judged);
    vb_svg_heading(svg, heading.text);
}

bool vb_draw_history(struct vb_svg *svg, struct vb_chart_job *job) {
    size_t count = job->device->history_count;
    struct timeline line = {job->device, job->device->history, count, VB_MIN(count, (size_t)MAX_COLUMNS)};
    draw_heading(svg, &line);
    vb_svg_device(svg, VB_SVG_LEFT, job->device, "", "");
    double top = svg->y + 16;
    svg->y += RUN_EVENTS * VB_SVG_LINE + 2;
    size_t headlines = vb_headlines_of(&job->device->shown).count;
    for (size_t i = 0; i < headlines; i++)
        draw_strip(svg, &line, i, &job->gap);
    for (enum run_event event = 0; event < RUN_EVENTS; event++)
        draw_events(svg, &line, event, top + event * VB_SVG_LINE);
    draw_dates(svg, &line);
    for (enum run_event event = 0; event < RUN_EVENTS; event++)
        list_events(svg, &line, event);
    return true;
}
