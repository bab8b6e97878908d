#include "report/figures.h"

#include "base/stats.h"

#include <math.h>
#include <stdlib.h>

struct vb_cell vb_cell_text(const char *text) {
    struct vb_cell cell = {0};
    VB_COPY(cell.text, text);
    return cell;
}

struct vb_cell vb_cell_figure(bool known, const char *text, double value) {
    if (!known || !isfinite(value))
        return (struct vb_cell){.text = "-", .brief = "-", .gap = true};
    struct vb_cell cell = {.number = true, .value = value};
    VB_COPY(cell.text, text);
    return cell;
}

struct vb_cell vb_cell_time(double ns) {
    return vb_cell_figure(ns > 0, vb_show_time(ns).text, ns);
}

struct vb_cell vb_cell_share(double share) {
    int decimals = 0;
    if (share < 0.0995)
        decimals = share < 0.00095 ? 3 : 1;
    return vb_cell_figure(share > 0, vb_phrase("%.*f%%", decimals, 100 * VB_MIN(share, 99.0)).text, share);
}

// A ratio takes five characters, such as "1.052" or "12.34".
struct vb_cell vb_cell_ratio(double ratio) {
    static const double rounding_limits[] = {999.95, 99.995, 9.9995};
    int decimals = 0;
    for (size_t i = 0; i < VB_COUNT(rounding_limits); i++)
        decimals += ratio < rounding_limits[i];
    bool fits = ratio >= 0.0095 && ratio < 99999;
    struct vb_phrase shown = fits ? vb_phrase("%.*f", decimals, ratio) : vb_phrase("%.0e", ratio);
    return vb_cell_figure(ratio > 0, shown.text, ratio);
}

struct vb_cell vb_cell_interval(const struct vb_judgement *judgement) {
    struct vb_cell low = vb_cell_ratio(judgement->low), high = vb_cell_ratio(judgement->high);
    return vb_cell_figure(!low.gap && !high.gap, vb_phrase("%s-%s", low.text, high.text).text, low.value);
}

struct vb_cell vb_cell_rate(const struct vb_record *record) {
    double rate = vb_record_rate(record);
    struct vb_word word = vb_show_si(rate, vb_phrase("%s/s", record->work_unit).text);
    // Each step depends on the one before, so a reader wants its latency and not a rate.
    if (rate > 0 && !strcmp(record->work_unit, "step"))
        VB_FORMAT(word.text, "%s/step", vb_show_time(VB_SECOND / rate).text);
    struct vb_cell cell = vb_cell_figure(rate > 0, word.text, rate);
    cell.unit = record->work_unit;
    cell.style = VB_BOLD;
    return cell;
}

struct vb_cell vb_cell_watts(double watts) {
    return vb_cell_figure(watts > 0, vb_show_si(watts, "W").text, watts);
}

struct vb_energy vb_record_energy(const struct vb_record *record) {
    return vb_record_measured(record) ? record->details.energy : (struct vb_energy){0};
}

struct vb_cell vb_cell_efficiency(const struct vb_record *record) {
    double work = vb_record_energy(record).work_per_joule;
    struct vb_word word = vb_show_si(work, vb_phrase("%s/J", record->work_unit).text);
    struct vb_cell cell = vb_cell_figure(work > 0, word.text, work);
    cell.unit = record->work_unit;
    return cell;
}

struct vb_cell vb_cell_metric(const struct vb_record *record, const char *name) {
    struct vb_figure figure = vb_record_figure(record, name);
    const char *unit = figure.rounds ? vb_record_find(record, name ? name : record->primary)->unit : "ns";
    if (!strcmp(unit, "ns"))
        return vb_cell_figure(figure.rounds, vb_show_time(figure.median).text, figure.median);
    struct vb_word word = vb_show_si(figure.median, "");
    if (figure.median < 1e6)
        VB_FORMAT(word.text, "%.*g%s", figure.median < 1000 ? 3 : 7, figure.median,
                  strcmp(unit, "%") ? "" : "%");
    struct vb_cell cell = vb_cell_figure(true, word.text, figure.median);
    cell.unit = unit;
    return cell;
}

enum vb_style vb_verdict_style(enum vb_verdict verdict) {
    static const enum vb_style styles[VB_VERDICT_COUNT] = {
        [VB_FASTER] = VB_BOLD, [VB_INCONCLUSIVE] = VB_YELLOW, [VB_INCOMPARABLE] = VB_DIM};
    return styles[verdict];
}

struct vb_phrase vb_show_spread(double spread) {
    return vb_phrase("%.*f%%", spread < 0.0995 ? 1 : 0, 100 * VB_MIN(spread, 9.99));
}

const char *vb_show_caveats(struct vb_figure figure) {
    if (figure.by_host)
        return figure.drifting ? "drifting, host clock" : "host clock";
    return figure.drifting ? "drifting" : "";
}

struct vb_phrase vb_show_statuses(const struct vb_result *result, enum vb_status first) {
    struct vb_phrase words = {""};
    for (enum vb_status status = first; status < VB_STATUS_COUNT; status++) {
        size_t count = vb_result_count(result, status);
        if (count)
            VB_EXTEND(words.text, "%s%zu %s", *words.text ? ", " : "", count, vb_status_names[status]);
    }
    return words;
}

struct vb_axis_words vb_axis_words_parse(const char *id) {
    struct vb_axis_words axes = {0};
    for (const char *at = id + vb_id_kernel_length(id); *at && axes.count < VB_SHOWN_AXES; axes.count++) {
        at++; // Each axis follows a slash or a comma.
        size_t length = strcspn(at, ","), name = strcspn(at, ",="), value = VB_MIN(name + 1, length);
        struct vb_word *word = &axes.values[axes.count];
        VB_FORMAT(axes.names[axes.count].text, "%.*s", (int)name, at);
        VB_FORMAT(word->text, "%.*s", (int)(length - value), at + value);
        uint64_t count;
        if (vb_parse_count(word->text, &count))
            *word = vb_show_count(count);
        at += length;
    }
    return axes;
}

struct vb_phrase vb_show_case(const struct vb_record *record) {
    struct vb_axis_words axes = vb_axis_words_parse(record->id);
    struct vb_phrase words = vb_phrase("%s", vb_kernel_marked(record->id, record->vendor_specific).text);
    for (size_t i = 0; i < axes.count; i++)
        VB_EXTEND(words.text, " %s=%s", axes.names[i].text, axes.values[i].text);
    return words;
}

struct vb_run_noise vb_run_noise_measure(struct vb_document *document, const struct vb_result *result) {
    struct vb_run_noise noise = {0};
    double *spreads = calloc(result->record_count + 1, sizeof *spreads);
    document->text.failed |= !spreads;
    for (size_t i = 0; spreads && i < result->record_count; i++) {
        struct vb_figure figure = vb_record_figure(&result->records[i], NULL);
        if (figure.rounds > 1)
            spreads[noise.cases++] = figure.spread;
        noise.noisy += figure.spread > VB_NOISY_SPREAD;
        noise.drifting += figure.drifting;
        noise.by_host += figure.by_host;
    }
    if (noise.cases)
        noise.median = vb_median(spreads, noise.cases);
    free(spreads);
    return noise;
}
