#include "findings/scaling.h"

#include "base/match.h"
#include "result/id.h"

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

static void add_rung(struct vb_ladder *ladder, const struct vb_record *record) {
    struct vb_rung rung = {record, vb_scaling_groups(record), vb_record_figure(record, NULL)};
    size_t at = 0;
    while (at < ladder->count && ladder->rungs[at].groups < rung.groups)
        at++;
    if (rung.groups < 1 || rung.time.median <= 0 || ladder->count == VB_MAX_RUNGS ||
        (at < ladder->count && ladder->rungs[at].groups == rung.groups))
        return;
    memmove(&ladder->rungs[at + 1], &ladder->rungs[at], (ladder->count++ - at) * sizeof rung);
    ladder->rungs[at] = rung;
}

static void find_turns(struct vb_ladder *ladder) {
    const struct vb_rung *rungs = ladder->rungs;
    for (size_t i = 0; i < ladder->count; i++)
        if (rungs[i].time.median < rungs[ladder->best].time.median)
            ladder->best = i;
    struct vb_figure best = rungs[ladder->best].time;
    while (ladder->enough < ladder->best && vb_figures_differ(rungs[ladder->enough].time, best))
        ladder->enough++;
    ladder->hurt = ladder->count;
    while (ladder->hurt > ladder->best + 1 && vb_figures_differ(rungs[ladder->hurt - 1].time, best))
        ladder->hurt--;
}

bool vb_ladder_next(struct vb_ladder *ladder, struct vb_finding_draft *finding, const char *pattern) {
    uint64_t next = 0;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, pattern, record));) {
        uint64_t n = vb_id_number(record->id, "n");
        if (n > ladder->n && (!next || n < next))
            next = n;
    }
    if (!next)
        return false;
    *ladder = (struct vb_ladder){.n = next};
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, pattern, record));)
        if (vb_id_number(record->id, "n") == next)
            add_rung(ladder, record);
    find_turns(ladder);
    return true;
}

bool vb_ladder_cite(const struct vb_ladder *ladder, struct vb_finding_draft *finding, const char *pattern) {
    for (size_t i = 0; i < ladder->count; i++)
        vb_finding_cite(finding, ladder->rungs[i].record);
    if (ladder->count >= 2)
        return true;
    const struct vb_result *result = finding->result;
    for (size_t i = 0; i < result->record_count && !finding->gap[0]; i++)
        if (vb_glob(pattern, result->records[i].id) && !vb_record_measured(&result->records[i]))
            vb_finding_case(finding, "%s", result->records[i].id);
    if (!finding->gap[0])
        VB_FORMAT(finding->gap, "no job of %s ran on two different numbers of workgroups", pattern);
    return false;
}

static void say_count(struct vb_finding_draft *finding, const struct vb_rung *rung, double in_flight) {
    double times = in_flight > 0 ? rung->groups / in_flight : 0;
    vb_finding_say(finding, "%.0f", rung->groups);
    if (times > 0)
        vb_finding_say(finding, times < 10 ? " (%.2g x the %.0f in flight)" : " (%.0f x the %.0f in flight)",
                       times, in_flight);
}

void vb_ladder_say(const struct vb_ladder *ladder, struct vb_finding_draft *finding, const char *job,
                   double in_flight) {
    const struct vb_rung *first = ladder->rungs, *last = first + ladder->count - 1,
                         *best = first + ladder->best;
    vb_finding_say(finding, "%s takes %s on %s", job, vb_show_figure(first->time).text,
                   vb_show_workgroups(first->groups).text);
    if (ladder->enough)
        vb_finding_say(finding, " and at best %s on %.0f, %.1f times as fast. ",
                       vb_show_figure(best->time).text, best->groups, first->time.median / best->time.median);
    else
        vb_finding_say(finding, ", and is no faster on more, within the noise. ");
    if (first + ladder->enough == last) {
        vb_finding_say(finding, "More still help at ");
        say_count(finding, last, in_flight);
        vb_finding_say(finding, ", the most that ran.");
        return;
    }
    vb_finding_say(finding, "%s stop helping at ", ladder->enough ? "More" : "As far as that shows, more");
    say_count(finding, first + ladder->enough, in_flight);
    if (ladder->hurt == ladder->count) {
        vb_finding_say(finding, ", and do not hurt beyond the noise at ");
        say_count(finding, last, in_flight);
        vb_finding_say(finding, ", the most that ran.");
        return;
    }
    const struct vb_rung *hurt = first + ladder->hurt;
    vb_finding_say(finding, " and start to hurt at ");
    say_count(finding, hurt, in_flight);
    vb_finding_say(finding, ", which take %s", vb_show_change(hurt->time, best->time).text);
    if (hurt != last) {
        vb_finding_say(finding, "; ");
        say_count(finding, last, in_flight);
        vb_finding_say(finding, " take %s", vb_show_change(last->time, best->time).text);
    }
    vb_finding_say(finding, ".");
}
