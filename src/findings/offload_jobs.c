#include "findings/offload_jobs.h"

const struct vb_offload_job vb_offload_jobs[VB_JOB_COUNT] = {
    {"offload/add/*", "vector add", "elements"},
    {"offload/matmul/*", "matmul", "rows"},
};

uint64_t vb_offload_size(const struct vb_record *record) {
    return vb_id_number(record->id, "n");
}

struct vb_word vb_offload_show_size(const struct vb_record *record) {
    struct vb_word word;
    VB_FORMAT(word.text, "n=%s", vb_show_count(vb_offload_size(record)).text);
    return word;
}

const struct vb_record *vb_offload_next_size(struct vb_finding_draft *finding, const char *selector,
                                             const struct vb_record *previous) {
    const struct vb_record *best = NULL;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));)
        if (!strchr(record->id, ',') &&
            vb_offload_size(record) > (previous ? vb_offload_size(previous) : 0) &&
            (!best || vb_offload_size(record) < vb_offload_size(best)))
            best = record;
    if (!best && !previous)
        vb_finding_gap(finding, "this run measured only variants of %s", selector);
    return best;
}

bool vb_offload_time(struct vb_finding_draft *finding, const struct vb_record *record, const char *name,
                     struct vb_figure *figure) {
    *figure = vb_finding_figure(finding, record, name);
    if (record && figure->median <= 0)
        vb_finding_gap(finding, "%s has no time for %s", record->id, name);
    return figure->median > 0;
}

struct vb_figure vb_offload_combine(struct vb_figure a, double sign, struct vb_figure b) {
    double sum = a.median + sign * b.median;
    if (!b.rounds || sum <= 0)
        return a;
    return (struct vb_figure){sum, (a.spread * a.median + b.spread * b.median) / sum,
                              VB_MIN(a.rounds, b.rounds)};
}

void vb_offload_describe_gap(struct vb_finding_draft *finding, const struct vb_offload_job *job) {
    vb_finding_write(finding, "The %s has no answer: %s.", job->noun, finding->gap);
}
