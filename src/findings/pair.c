#include "findings/pair.h"

#include "result/id.h"

#include <string.h>

static bool is_timed(const struct vb_record *record) {
    return record && record->work > 0 && vb_record_figure(record, NULL).median > 0;
}

static const struct vb_record *cite_if_timed(struct vb_finding_draft *finding,
                                             const struct vb_record *record) {
    vb_finding_figure(finding, record, NULL);
    if (is_timed(record))
        return record;
    if (record && !finding->gap[0])
        VB_FORMAT(finding->gap, "%s has no time or no work", record->id);
    return NULL;
}

static void twin_id(const char *id, const char *axis, const char *value, char twin[VB_ID_SIZE]) {
    size_t length = strlen(axis);
    const char *at = id + vb_id_kernel_length(id);
    while (*at && (strncmp(at + 1, axis, length) || at[1 + length] != '='))
        at += 1 + strcspn(at + 1, ",");
    const char *rest = *at ? at + 1 + strcspn(at + 1, ",") : at;
    vb_format(twin, VB_ID_SIZE, "%.*s%c%s=%s%s", (int)(at - id), id, *at ? *at : ',', axis, value, rest);
}

const struct vb_record *vb_finding_twin(struct vb_finding_draft *finding, const struct vb_record *base,
                                        const char *axis, const char *value) {
    char id[VB_ID_SIZE];
    twin_id(base->id, axis, value, id);
    return cite_if_timed(finding, vb_finding_case(finding, "%s", id));
}

static bool has_twin(const struct vb_result *result, const struct vb_record *base, const char *axis,
                     const char *value) {
    char id[VB_ID_SIZE];
    twin_id(base->id, axis, value, id);
    for (size_t i = 0; i < result->record_count; i++)
        if (!strcmp(result->records[i].id, id))
            return is_timed(&result->records[i]);
    return false;
}

const struct vb_record *vb_finding_base(struct vb_finding_draft *finding, const char *pattern,
                                        const char *axis, const char *value) {
    const struct vb_record *best = NULL;
    int best_rank = -1;
    for (const struct vb_record *record = vb_finding_next(finding, pattern, NULL); record;
         record = vb_finding_next(finding, pattern, record)) {
        int rank = is_timed(record) ? 1 + (axis && has_twin(finding->result, record, axis, value)) : 0;
        if (!best || rank > best_rank || (rank == best_rank && record->work > best->work)) {
            best = record;
            best_rank = rank;
        }
    }
    return cite_if_timed(finding, best);
}

const struct vb_record *vb_finding_largest(struct vb_finding_draft *finding, const char *pattern) {
    return vb_finding_base(finding, pattern, NULL, NULL);
}

struct vb_twins vb_finding_twins(struct vb_finding_draft *finding, const char *pattern, const char *axis,
                                 const char *value) {
    const struct vb_record *base = vb_finding_base(finding, pattern, axis, value);
    const struct vb_record *other = base ? vb_finding_twin(finding, base, axis, value) : NULL;
    if (!other)
        return (struct vb_twins){0};
    return (struct vb_twins){base, other, vb_record_figure(base, NULL), vb_record_figure(other, NULL)};
}

double vb_twins_excess(const struct vb_twins *twins) {
    return 100 * (twins->other_time.median / twins->base_time.median - 1);
}

struct vb_figure vb_time_per_step(const struct vb_record *record) {
    struct vb_figure time = vb_record_figure(record, NULL);
    time.median /= record->work;
    return time;
}
