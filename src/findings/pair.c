#include "findings/pair.h"

#include <string.h>

static bool is_timed(const struct vb_record *record) {
    return record && record->work > 0 && vb_record_figure(record, NULL).median > 0;
}

static const struct vb_record *cite_if_timed(struct vb_finding_draft *finding,
                                             const struct vb_record *record) {
    vb_finding_figure(finding, record, NULL);
    if (is_timed(record))
        return record;
    if (record)
        vb_finding_gap(finding, "%s has no time or no work", record->id);
    return NULL;
}

static void counterpart_id(const char *id, const char *axis, const char *value,
                           char counterpart[VB_ID_SIZE]) {
    size_t length = strlen(axis);
    const char *at = id + vb_id_kernel_length(id);
    while (*at && (strncmp(at + 1, axis, length) || at[1 + length] != '='))
        at += 1 + strcspn(at + 1, ",");
    const char *rest = *at ? at + 1 + strcspn(at + 1, ",") : at;
    vb_format(counterpart, VB_ID_SIZE, "%.*s%c%s=%s%s", (int)(at - id), id, *at ? *at : ',', axis, value,
              rest);
}

const struct vb_record *vb_finding_counterpart(struct vb_finding_draft *finding, const struct vb_record *base,
                                               const char *axis, const char *value) {
    char id[VB_ID_SIZE];
    counterpart_id(base->id, axis, value, id);
    return cite_if_timed(finding, vb_finding_case(finding, "%s", id));
}

static bool has_counterpart(const struct vb_result *result, const struct vb_record *base, const char *axis,
                            const char *value) {
    char id[VB_ID_SIZE];
    counterpart_id(base->id, axis, value, id);
    return is_timed(vb_result_case(result, id));
}

const struct vb_record *vb_finding_base(struct vb_finding_draft *finding, const char *selector,
                                        const char *axis, const char *value) {
    const struct vb_record *best = NULL;
    int best_rank = -1;
    for (const struct vb_record *record = vb_finding_next(finding, selector, NULL); record;
         record = vb_finding_next(finding, selector, record)) {
        int rank = is_timed(record) ? 1 + (axis && has_counterpart(finding->result, record, axis, value)) : 0;
        if (!best || rank > best_rank || (rank == best_rank && record->work > best->work)) {
            best = record;
            best_rank = rank;
        }
    }
    return cite_if_timed(finding, best);
}

const struct vb_record *vb_finding_largest(struct vb_finding_draft *finding, const char *selector) {
    return vb_finding_base(finding, selector, NULL, NULL);
}

struct vb_case_pair vb_finding_pair(struct vb_finding_draft *finding, const char *selector, const char *axis,
                                    const char *value) {
    const struct vb_record *base = vb_finding_base(finding, selector, axis, value);
    const struct vb_record *other = base ? vb_finding_counterpart(finding, base, axis, value) : NULL;
    if (!other)
        return (struct vb_case_pair){0};
    struct vb_figure from = vb_record_figure(base, NULL), to = vb_record_figure(other, NULL);
    if (!finding->answer[0]) {
        vb_finding_value(finding, 100 * (to.median / from.median - 1), "%");
        vb_finding_answer_change(finding, "The kernel takes", to, from);
    }
    return (struct vb_case_pair){base, other, vb_show_figure(from), vb_show_figure(to),
                                 vb_show_change(to, from)};
}

struct vb_figure vb_time_per_step(const struct vb_record *record) {
    struct vb_figure time = vb_record_figure(record, NULL);
    time.median /= record->work;
    return time;
}
