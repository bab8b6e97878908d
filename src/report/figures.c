#include "report/figures.h"

#include "base/stats.h"

#include <stdlib.h>
#include <string.h>

struct vb_word vb_show_spread(struct vb_figure figure) {
    struct vb_word word = {"-"};
    if (figure.rounds > 1)
        VB_FORMAT(word.text, figure.spread < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * VB_MIN(figure.spread, 9.99));
    return word;
}

const char *vb_show_caveats(struct vb_figure figure) {
    if (figure.by_host)
        return figure.drifting ? "drifting, host clock" : "host clock";
    return figure.drifting ? "drifting" : "";
}

struct vb_word vb_show_rate(const struct vb_record *record) {
    struct vb_word word = {"-"};
    double rate = vb_record_rate(record);
    if (rate <= 0)
        return word;
    // Each step depends on the one before, so a reader wants its latency and not a rate.
    if (!strcmp(record->work_unit, "step")) {
        VB_FORMAT(word.text, "%s/step", vb_show_time(VB_SECOND / rate).text);
        return word;
    }
    VB_FORMAT(word.text, "%s/s", record->work_unit);
    return vb_show_si(rate, word.text);
}

struct vb_word vb_show_metric(const struct vb_record *record, const char *name) {
    struct vb_word word = {"-"};
    struct vb_figure figure = vb_record_figure(record, name);
    if (!figure.rounds)
        return word;
    const char *unit = vb_record_find(record, name ? name : record->primary)->unit;
    if (!strcmp(unit, "ns"))
        return vb_show_time(figure.median);
    if (figure.median >= 1e6)
        return vb_show_si(figure.median, "");
    VB_FORMAT(word.text, "%.*g%s", figure.median < 1000 ? 3 : 7, figure.median, strcmp(unit, "%") ? "" : "%");
    return word;
}

struct vb_word vb_show_share(double share) {
    struct vb_word word = {"-"};
    int decimals = 0;
    if (share < 0.0995)
        decimals = share < 0.00095 ? 3 : 1;
    if (share > 0)
        VB_FORMAT(word.text, "%.*f%%", decimals, 100 * VB_MIN(share, 99.0));
    return word;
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

struct vb_case_words vb_show_case(const struct vb_record *record) {
    struct vb_axis_words axes = vb_axis_words_parse(record->id);
    struct vb_case_words words;
    VB_COPY(words.text, vb_kernel_marked(record->id, record->vendor_specific).text);
    for (size_t i = 0; i < axes.count; i++) {
        size_t used = strlen(words.text);
        vb_format(words.text + used, sizeof words.text - used, " %s=%s", axes.names[i].text,
                  axes.values[i].text);
    }
    return words;
}

bool vb_run_noise_measure(struct vb_run_noise *noise, const struct vb_result *result) {
    *noise = (struct vb_run_noise){0};
    double *spreads = calloc(result->record_count + 1, sizeof *spreads);
    if (!spreads)
        return false;
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_figure figure = vb_record_figure(&result->records[i], NULL);
        if (figure.rounds > 1)
            spreads[noise->cases++] = figure.spread;
        noise->noisy += figure.spread > VB_NOISY_SPREAD;
        noise->drifting += figure.drifting;
        noise->by_host += figure.by_host;
    }
    if (noise->cases)
        noise->median = vb_median(spreads, noise->cases);
    free(spreads);
    return true;
}
