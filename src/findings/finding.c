#include "findings/finding.h"

#include "base/stats.h"

#include <math.h>
#include <string.h>

#define SMALLEST_DIFFERENCE 0.03

void vb_finding_cite(struct vb_finding_draft *finding, const struct vb_record *record) {
    finding->in_run = true;
    for (size_t i = 0; i < finding->cases.count; i++)
        if (!strcmp(finding->cases.list[i], record->id))
            return;
    finding->text.failed |= !vb_string_list_add(&finding->cases, "%s", record->id);
    finding->by_host |= vb_record_figure(record, NULL).by_host;
}

void vb_finding_gap(struct vb_finding_draft *finding, const char *format, ...) {
    if (finding->gap[0])
        return;
    va_list args;
    va_start(args, format);
    vb_vformat(finding->gap, sizeof finding->gap, format, args);
    va_end(args);
}

const struct vb_record *vb_finding_next(struct vb_finding_draft *finding, const char *selector,
                                        const struct vb_record *previous) {
    const struct vb_record *record = vb_result_find(finding->result, selector, previous);
    finding->in_run |= record != NULL;
    if (record && vb_record_measured(record))
        return record;
    if (previous)
        return NULL;
    if (record) {
        static const char *const endings[] = {
            [VB_SKIPPED] = "was skipped", [VB_WRONG] = "was wrong", [VB_FAILED] = "failed"};
        vb_finding_cite(finding, record);
        vb_finding_gap(finding, "%s %s: %s", record->id, endings[record->status], record->reason);
    }
    vb_finding_gap(finding, "%s was not in this run", selector);
    return NULL;
}

const struct vb_record *vb_finding_case(struct vb_finding_draft *finding, const char *format, ...) {
    char selector[VB_ID_SIZE];
    va_list args;
    va_start(args, format);
    vb_vformat(selector, sizeof selector, format, args);
    va_end(args);
    const struct vb_record *record = vb_finding_next(finding, selector, NULL);
    if (record)
        vb_finding_cite(finding, record);
    return record;
}

struct vb_figure vb_finding_figure(struct vb_finding_draft *finding, const struct vb_record *record,
                                   const char *name) {
    if (!record)
        return (struct vb_figure){0};
    struct vb_figure figure = vb_record_figure(record, name);
    vb_finding_cite(finding, record);
    name = name ? name : record->primary;
    const char *reason = vb_values_text(&record->details.unmeasured, name);
    if (!figure.rounds)
        vb_finding_gap(finding, "%s has no %s%s%s", record->id, name, reason ? ": " : "",
                       reason ? reason : "");
    return figure;
}

void vb_finding_value(struct vb_finding_draft *finding, double value, const char *unit) {
    finding->value = value == floor(value) ? value : vb_round5(value); // a size stays exact
    VB_COPY(finding->unit, isfinite(value) ? unit : "");
}

bool vb_figures_differ(struct vb_figure a, struct vb_figure b) {
    double low = fmin(a.median, b.median), gap = fabs(a.median - b.median);
    if (a.rounds < 2 || b.rounds < 2)
        return a.rounds && b.rounds && gap > low;
    return gap > a.spread * a.median + b.spread * b.median && gap > SMALLEST_DIFFERENCE * low;
}

struct vb_word vb_show_change(struct vb_figure time, struct vb_figure base) {
    struct vb_word word = {"the same, within the noise"};
    double ratio = time.median / base.median;
    if (!vb_figures_differ(time, base))
        return word;
    if (!isfinite(ratio))
        VB_COPY(word.text, "longer");
    else if (ratio >= 2)
        VB_FORMAT(word.text, "%.*f times as long", ratio < 10, ratio);
    else if (ratio > 1)
        VB_FORMAT(word.text, "%.0f%% longer", 100 * (ratio - 1));
    else
        VB_FORMAT(word.text, "%.*f%% shorter", ratio < 0.02, fmin(100 * (1 - ratio), 99.9));
    return word;
}

struct vb_word vb_show_figure(struct vb_figure time) {
    struct vb_word word = vb_show_time(time.median);
    if (time.rounds > 1)
        VB_FORMAT(word.text, "%s (+-%.*f%%)", vb_show_time(time.median).text, time.spread < 0.02,
                  50 * VB_MIN(time.spread, 20));
    return word;
}
