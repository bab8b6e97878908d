#include "findings/finding.h"

#include "base/stats.h"

#include <math.h>
#include <string.h>

// With this spread, a figure is known to no better than half of itself.
#define VAGUE_SPREAD 1.0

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

void vb_finding_too_noisy(struct vb_finding_draft *finding) {
    finding->undecided = true;
    vb_finding_answer(finding, "Too noisy to tell.");
}

void vb_finding_doubt_if_vague(struct vb_finding_draft *finding, struct vb_figure figure) {
    if (figure.spread >= VAGUE_SPREAD)
        vb_finding_too_noisy(finding);
}

void vb_finding_answer_time(struct vb_finding_draft *finding, struct vb_figure time, const char *rest) {
    vb_finding_answer(finding, "%s %s.", vb_show_time(time.median).text, rest);
    vb_finding_doubt_if_vague(finding, time);
}

void vb_finding_answer_change(struct vb_finding_draft *finding, const char *lead, struct vb_figure time,
                              struct vb_figure base) {
    switch (vb_figure_order(time, base)) {
    case VB_ORDER_LESS:
        vb_finding_answer(finding, "%s %.0f%% less time.", lead,
                          fmin(100 * (1 - time.median / base.median), 99));
        break;
    case VB_ORDER_SAME:
        vb_finding_answer(finding, "%s the same time.", lead);
        break;
    case VB_ORDER_MORE:
        vb_finding_answer(finding, "%s %s.", lead, vb_show_change(time, base).text);
        break;
    case VB_ORDER_TOO_NOISY:
        vb_finding_too_noisy(finding);
        break;
    }
}

void vb_finding_answer_saving(struct vb_finding_draft *finding, struct vb_figure with,
                              struct vb_figure without) {
    enum vb_order order = vb_figure_order(with, without);
    if (order == VB_ORDER_TOO_NOISY)
        vb_finding_too_noisy(finding);
    else if (order == VB_ORDER_SAME)
        vb_finding_answer(finding, "No, it takes the same time.");
    else
        vb_finding_answer(finding, "%s, it takes %s in place of %s.", order == VB_ORDER_LESS ? "Yes" : "No",
                          vb_show_time(with.median).text, vb_show_time(without.median).text);
}
