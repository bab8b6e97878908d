#include "findings/scaling.h"

#include <string.h>

double vb_scaling_groups(const struct vb_record *record) {
    return vb_values_number(&record->details.observed, "workgroups",
                            (double)vb_id_number(record->id, "groups"));
}

struct vb_word vb_show_workgroups(double count) {
    struct vb_word word;
    VB_FORMAT(word.text, "%.0f workgroup%s", count, count == 1 ? "" : "s");
    return word;
}

static void add_point(struct vb_sweep *sweep, const struct vb_record *record) {
    struct vb_sweep_point point = {record, vb_scaling_groups(record), vb_record_figure(record, NULL)};
    size_t at = 0;
    while (at < sweep->count && sweep->points[at].groups < point.groups)
        at++;
    if (point.groups < 1 || point.time.median <= 0 || sweep->count == VB_MAX_SWEEP_POINTS ||
        (at < sweep->count && sweep->points[at].groups == point.groups))
        return;
    memmove(&sweep->points[at + 1], &sweep->points[at], (sweep->count++ - at) * sizeof point);
    sweep->points[at] = point;
}

static void find_turns(struct vb_sweep *sweep) {
    const struct vb_sweep_point *points = sweep->points;
    for (size_t i = 0; i < sweep->count; i++)
        if (points[i].time.median < points[sweep->best].time.median)
            sweep->best = i;
    struct vb_figure best = points[sweep->best].time;
    while (sweep->enough < sweep->best && vb_figures_differ(points[sweep->enough].time, best))
        sweep->enough++;
    sweep->hurt = sweep->count;
    while (sweep->hurt > sweep->best + 1 && vb_figures_differ(points[sweep->hurt - 1].time, best))
        sweep->hurt--;
}

bool vb_sweep_next(struct vb_sweep *sweep, struct vb_finding_draft *finding, const char *selector) {
    uint64_t next = 0;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));) {
        uint64_t n = vb_id_number(record->id, "n");
        if (n > sweep->n && (!next || n < next))
            next = n;
    }
    if (!next)
        return false;
    *sweep = (struct vb_sweep){.n = next};
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));)
        if (vb_id_number(record->id, "n") == next)
            add_point(sweep, record);
    find_turns(sweep);
    return true;
}

bool vb_sweep_cite(const struct vb_sweep *sweep, struct vb_finding_draft *finding, const char *selector) {
    for (size_t i = 0; i < sweep->count; i++)
        vb_finding_cite(finding, sweep->points[i].record);
    if (sweep->count >= 2)
        return true;
    const struct vb_result *result = finding->result;
    for (size_t i = 0; i < result->record_count && !finding->gap[0]; i++)
        if (vb_id_selects(result->records[i].id, selector) && !vb_record_measured(&result->records[i]))
            vb_finding_case(finding, "%s", result->records[i].id);
    vb_finding_gap(finding, "no job of %s ran on two different numbers of workgroups", selector);
    return false;
}

static void describe_count(struct vb_finding_draft *finding, const struct vb_sweep_point *point,
                           double in_flight) {
    double times = in_flight > 0 ? point->groups / in_flight : 0;
    vb_finding_write(finding, "%.0f", point->groups);
    if (times > 0)
        vb_finding_write(finding,
                         times < 10 ? " (%.2g x the %.0f in flight)" : " (%.0f x the %.0f in flight)", times,
                         in_flight);
}

void vb_sweep_describe(const struct vb_sweep *sweep, struct vb_finding_draft *finding, const char *job,
                       double in_flight) {
    const struct vb_sweep_point *first = sweep->points, *last = first + sweep->count - 1,
                                *best = first + sweep->best;
    vb_finding_write(finding, "%s takes %s on %s", job, vb_show_figure(first->time).text,
                     vb_show_workgroups(first->groups).text);
    if (sweep->enough)
        vb_finding_write(finding, " and at best %s on %.0f, %.1f times as fast. ",
                         vb_show_figure(best->time).text, best->groups,
                         first->time.median / best->time.median);
    else
        vb_finding_write(finding, ", and is no faster on more, within the noise. ");
    if (first + sweep->enough == last) {
        vb_finding_write(finding, "More still help at ");
        describe_count(finding, last, in_flight);
        vb_finding_write(finding, ", the most that ran.");
        return;
    }
    vb_finding_write(finding, "%s stop helping at ", sweep->enough ? "More" : "As far as that shows, more");
    describe_count(finding, first + sweep->enough, in_flight);
    if (sweep->hurt == sweep->count) {
        vb_finding_write(finding, ", and do not hurt beyond the noise at ");
        describe_count(finding, last, in_flight);
        vb_finding_write(finding, ", the most that ran.");
        return;
    }
    const struct vb_sweep_point *hurt = first + sweep->hurt;
    vb_finding_write(finding, " and start to hurt at ");
    describe_count(finding, hurt, in_flight);
    vb_finding_write(finding, ", which take %s", vb_show_change(hurt->time, best->time).text);
    if (hurt != last) {
        vb_finding_write(finding, "; ");
        describe_count(finding, last, in_flight);
        vb_finding_write(finding, " take %s", vb_show_change(last->time, best->time).text);
    }
    vb_finding_write(finding, ".");
}
