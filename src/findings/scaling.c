// resident_workgroups: how many are in flight, how many to launch, and the price of one dispatch each.
// reduction_scaling: a fixed sum on more and more workgroups, and what the shader clock says of them.
#include "findings/finding.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define RESIDENT "scaling/resident/*"
#define SPREAD "scaling/spread/*"
#define SERIAL "scaling/serial/*"
#define SUM "scaling/sum/*"

// A job of up to CACHED words fits the last cache of most devices, and one of UNCACHED words that of few.
#define CACHED VB_MIB
#define UNCACHED (16 * VB_MIB)

// A sum within this share of the read bandwidth is limited by it. One far above shows that it was no ceiling.
#define NEAR_CEILING 0.15

enum { MAX_POINTS = 64 };

struct scaling_point {
    const struct vb_record *record;
    double groups;
    struct vb_figure time;
};

// One fixed job on more and more workgroups.
struct scaling_sweep {
    uint64_t n;
    struct scaling_point points[MAX_POINTS]; // by their number of workgroups
    size_t count;
    size_t best;    // the fastest
    size_t enough;  // the first that is not shown to be slower
    size_t settled; // the first from `enough` on after which a gain that matters is ruled out
    size_t hurt;    // the first after the best from which all are slower; `count` if there is none
};

// Returns how many workgroups the case really ran on. A small job has fewer than its id allows.
static double workgroups_of(const struct vb_record *record) {
    return vb_values_number(&record->details.observed, "workgroups",
                            (double)vb_id_number(record->id, "groups"));
}

// Gives "1 workgroup" or "64 workgroups".
static struct vb_word show_workgroups(double count) {
    struct vb_word word;
    VB_FORMAT(word.text, "%.0f workgroup%s", count, count == 1 ? "" : "s");
    return word;
}

static void add_point(struct scaling_sweep *sweep, const struct vb_record *record) {
    struct scaling_point point = {record, workgroups_of(record), vb_record_figure(record, NULL)};
    size_t at = 0;
    while (at < sweep->count && sweep->points[at].groups < point.groups)
        at++;
    if (point.groups < 1 || point.time.median <= 0 || sweep->count == MAX_POINTS ||
        (at < sweep->count && sweep->points[at].groups == point.groups))
        return;
    memmove(&sweep->points[at + 1], &sweep->points[at], (sweep->count++ - at) * sizeof point);
    sweep->points[at] = point;
}

// The counts that hurt are known to be slower than the best, so they cannot be what helps.
static bool more_may_help(const struct scaling_sweep *sweep, size_t at) {
    for (size_t i = at + 1; i < sweep->hurt; i++)
        if (!vb_figure_is_at_most(sweep->points[at].time, VB_SAME_FACTOR, sweep->points[i].time))
            return true;
    return false;
}

static void find_turns(struct scaling_sweep *sweep) {
    const struct scaling_point *points = sweep->points;
    for (size_t i = 0; i < sweep->count; i++)
        if (points[i].time.median < points[sweep->best].time.median)
            sweep->best = i;
    struct vb_figure best = points[sweep->best].time;
    while (sweep->enough < sweep->best && vb_figures_differ(points[sweep->enough].time, best))
        sweep->enough++;
    sweep->hurt = sweep->count;
    while (sweep->hurt > sweep->best + 1 && vb_figures_differ(points[sweep->hurt - 1].time, best))
        sweep->hurt--;
    sweep->settled = sweep->enough;
    while (more_may_help(sweep, sweep->settled))
        sweep->settled++;
}

// Moves to the next larger job that was measured, and returns false if there is none. Start with a zeroed
// sweep.
static bool next_sweep(struct scaling_sweep *sweep, struct vb_finding_draft *finding, const char *selector) {
    uint64_t next = 0;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));) {
        uint64_t n = vb_id_number(record->id, "n");
        if (n > sweep->n && (!next || n < next))
            next = n;
    }
    if (!next)
        return false;
    *sweep = (struct scaling_sweep){.n = next};
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));)
        if (vb_id_number(record->id, "n") == next)
            add_point(sweep, record);
    find_turns(sweep);
    return true;
}

// Cites the sweep's cases. If it has too few to compare, this returns false, and the gap says why.
static bool cite_sweep(const struct scaling_sweep *sweep, struct vb_finding_draft *finding,
                       const char *selector) {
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

// Gives "512", or "512 (4x the 128 in flight)".
static struct vb_word show_groups(const struct scaling_point *point, double in_flight) {
    struct vb_word word;
    if (in_flight > 0)
        VB_FORMAT(word.text,
                  point->groups < 10 * in_flight ? "%.0f (%.2gx the %.0f in flight)"
                                                 : "%.0f (%.0fx the %.0f in flight)",
                  point->groups, point->groups / in_flight, in_flight);
    else
        VB_FORMAT(word.text, "%.0f", point->groups);
    return word;
}

static void describe_harm(const struct scaling_sweep *sweep, struct vb_finding_draft *finding,
                          double in_flight) {
    const struct scaling_point *last = &sweep->points[sweep->count - 1], *best = &sweep->points[sweep->best];
    if (sweep->hurt < sweep->count) {
        const struct scaling_point *hurt = &sweep->points[sweep->hurt];
        vb_finding_write(finding, " They hurt at %s, which take %s", show_groups(hurt, in_flight).text,
                         vb_show_change(hurt->time, best->time).text);
        if (hurt != last)
            vb_finding_write(finding, "; %s take %s", show_groups(last, in_flight).text,
                             vb_show_change(last->time, best->time).text);
        vb_finding_write(finding, ".");
    } else if (vb_figure_order(last->time, best->time) == VB_ORDER_SAME) {
        vb_finding_write(finding, " They do not hurt at %s, the most that ran.",
                         show_groups(last, in_flight).text);
    } else if (last != best) {
        vb_finding_write(finding, " Whether they hurt at %s, the most that ran, is too noisy to tell.",
                         show_groups(last, in_flight).text);
    }
}

// Says what more workgroups gain, where they stop helping and where they start to hurt. Counts are related
// to `in_flight`, unless that is 0.
static void describe_sweep(const struct scaling_sweep *sweep, struct vb_finding_draft *finding,
                           const char *job, double in_flight) {
    const struct scaling_point *first = sweep->points, *last = first + sweep->count - 1,
                               *best = first + sweep->best;
    vb_finding_write(finding, "%s takes %s on %s", job, vb_show_figure(first->time).text,
                     show_workgroups(first->groups).text);
    if (sweep->enough)
        vb_finding_write(finding, " and at best %s on %.0f, %.1fx as fast. ", vb_show_figure(best->time).text,
                         best->groups, first->time.median / best->time.median);
    else
        vb_finding_write(finding, "%s. ", sweep->settled ? "" : ", and is no faster on more");
    if (first + sweep->enough == last) {
        vb_finding_write(finding, "More still help at %s, the most that ran.",
                         show_groups(last, in_flight).text);
        return;
    }
    struct vb_word enough = show_groups(first + sweep->enough, in_flight);
    if (sweep->settled == sweep->enough)
        vb_finding_write(finding, "More stop helping at %s.", enough.text);
    else
        vb_finding_write(finding, "Whether more than %s help is too noisy to tell.", enough.text);
    describe_harm(sweep, finding, in_flight);
}

// A round can miss a workgroup that starts late, but cannot count one too many. So the highest is the count.
static double count_in_flight(struct vb_finding_draft *finding, const struct vb_record *record) {
    if (!vb_finding_figure(finding, record, "in_flight").rounds)
        return 0;
    const struct vb_metric *metric = vb_record_find(record, "in_flight");
    double most = 0;
    for (size_t i = 0; i < metric->sample_count; i++)
        most = fmax(most, metric->samples[i]);
    return most;
}

static bool all_were_counted(const struct vb_record *record, double count) {
    return count >= vb_values_number(&record->details.config, "launched", INFINITY);
}

static void describe_shapes(struct vb_finding_draft *finding, bool with_shared) {
    bool any = false;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, RESIDENT, record));) {
        uint64_t shared = vb_id_number(record->id, "shared");
        double count = count_in_flight(finding, record);
        if (count < 1 || (shared > 0) != with_shared)
            continue;
        const char *title = with_shared ? " With shared memory:" : " By workgroup size:";
        vb_finding_write(finding, "%s %s%.0f of %" PRIu64, any ? "," : title,
                         all_were_counted(record, count) ? "at least " : "", count,
                         vb_id_number(record->id, "workgroup"));
        if (shared)
            vb_finding_write(finding, " with %s", vb_show_bytes(shared).text);
        any = true;
    }
    if (any)
        vb_finding_write(finding, ".");
}

static void answer_count(struct vb_finding_draft *finding) {
    double most = 0;
    bool all = false, steady = true;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, RESIDENT, record));) {
        double count = count_in_flight(finding, record);
        all = count > most ? all_were_counted(record, count) : all;
        steady &= vb_record_figure(record, "in_flight").median >= count;
        most = fmax(most, count);
    }
    if (most >= 1) {
        if (all)
            vb_finding_write(finding, "All that were launched are in flight at once: at least %s.",
                             show_workgroups(most).text);
        else if (most > 1)
            vb_finding_write(
                finding, "Up to %.0f workgroups are in flight at once, so they do not run one after another.",
                most);
        else
            vb_finding_write(finding,
                             "Workgroups ran one after another: no two were seen in flight at once.");
        describe_shapes(finding, false);
        describe_shapes(finding, true);
        if (!steady)
            vb_finding_write(finding, " Most rounds of a case saw fewer, as happens on a busy machine.");
        vb_finding_value(finding, most, "workgroup");
        if (all || most > 1)
            vb_finding_answer(finding, "%s %s.", all ? "At least" : "Up to", show_workgroups(most).text);
        else
            vb_finding_answer(finding, "Only one at a time.");
    }
    vb_finding_gap(finding, "no workgroup was counted");
    // The finding is given whenever one of its details is.
    vb_finding_next(finding, SPREAD, NULL);
    vb_finding_next(finding, SERIAL, NULL);
}

// Returns how many workgroups of the sweep's size are in flight, or 0 if that was not measured.
static double sweep_in_flight(struct vb_finding_draft *finding, const struct scaling_sweep *sweep) {
    double size = vb_values_number(&sweep->points[0].record->details.config, "workgroup", 0);
    const struct vb_record *record =
        vb_finding_case(finding, "scaling/resident/workgroup=%.0f,shared=0", size);
    double count = count_in_flight(finding, record);
    return count >= 1 && !all_were_counted(record, count) ? count : 0;
}

static void answer_enough(struct vb_finding_draft *finding, const struct scaling_sweep *sweep) {
    double enough = sweep->points[sweep->enough].groups;
    if (sweep->enough + 1 == sweep->count) {
        vb_finding_answer(finding, "At least %.0f, the most that ran.", enough);
    } else if (sweep->settled == sweep->enough) {
        vb_finding_answer(finding, "%s %s enough.", show_workgroups(enough).text, enough == 1 ? "is" : "are");
    } else {
        vb_finding_too_noisy(finding);
        if (sweep->settled + 1 < sweep->count)
            vb_finding_answer(finding, "Too noisy to tell between %.0f and %.0f.", enough,
                              sweep->points[sweep->settled].groups);
    }
}

static void answer_launch(struct vb_finding_draft *finding) {
    struct scaling_sweep sweep = {0}, longest = {0};
    while (next_sweep(&sweep, finding, SPREAD))
        if (sweep.count >= longest.count)
            longest = sweep;
    if (cite_sweep(&longest, finding, SPREAD)) {
        double in_flight = sweep_in_flight(finding, &longest);
        char job[80];
        VB_FORMAT(job, "Arithmetic on %s items", vb_show_count(longest.n).text);
        describe_sweep(&longest, finding, job, in_flight);
        answer_enough(finding, &longest);
        if (in_flight <= 0)
            vb_finding_write(finding, " How many of this size are in flight was not measured.");
        if (longest.enough + 1 < longest.count)
            vb_finding_value(finding, longest.points[longest.enough].groups, "workgroup");
    }
}

static const struct vb_record *in_one_dispatch(struct vb_finding_draft *finding,
                                               const struct vb_record *serial) {
    char id[VB_ID_SIZE];
    VB_FORMAT(id, "scaling/spread%s", serial->id + vb_id_kernel_length(serial->id));
    return vb_finding_next(finding, id, NULL);
}

static void answer_serial(struct vb_finding_draft *finding) {
    const struct vb_record *serial = NULL;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, SERIAL, record));)
        if (in_one_dispatch(finding, record) && (!serial || record->work >= serial->work))
            serial = record;
    struct vb_figure apart = vb_finding_figure(finding, serial, NULL);
    struct vb_figure together =
        vb_finding_figure(finding, serial ? in_one_dispatch(finding, serial) : NULL, NULL);
    if (serial && apart.median > 0 && together.median > 0) {
        vb_finding_write(
            finding,
            "With a dispatch each and barriers between them, %s take %s, against %s in one dispatch: %s.",
            show_workgroups(workgroups_of(serial)).text, vb_show_figure(apart).text,
            vb_show_figure(together).text, vb_show_change(apart, together).text);
        vb_finding_value(finding, apart.median / together.median, "x");
        vb_finding_answer_change(finding, "They take", apart, together);
    } else {
        vb_finding_gap(finding, "a time is zero");
    }
}

// Returns the largest job of up to `most` words. One on only two numbers of workgroups is the last resort.
static struct scaling_sweep largest_job(struct vb_finding_draft *finding, uint64_t most) {
    struct scaling_sweep sweep = {0}, largest = {0};
    while (next_sweep(&sweep, finding, SUM) && sweep.n <= most)
        if (sweep.count >= VB_MIN(largest.count, 3))
            largest = sweep;
    return largest;
}

// Returns the words that follow the sum's share of the read bandwidth.
static const char *bandwidth_remark(double share, struct vb_figure sum, struct vb_figure read) {
    if (fabs(share - 1) > NEAR_CEILING)
        return "";
    if (sum.spread + read.spread > NEAR_CEILING)
        return ", but whether bandwidth is the limit is too noisy to tell";
    return ", so bandwidth is the limit";
}

static void describe_ceiling(struct vb_finding_draft *finding, const struct scaling_sweep *sweep) {
    double rate = vb_record_rate(sweep->points[sweep->best].record);
    finding->gap[0] = '\0';
    const struct vb_record *read =
        vb_finding_case(finding, "memory/read/bytes=%" PRIu64, vb_mul(sweep->n, 4));
    double ceiling = read ? vb_record_rate(read) : 0;
    if (rate <= 0)
        return;
    vb_finding_write(finding, " At best it reads %s", vb_show_si(rate, "B/s").text);
    if (ceiling > 0)
        vb_finding_write(
            finding, ", %.0f%% of the %s that this device reads at that size%s.", 100 * rate / ceiling,
            vb_show_si(ceiling, "B/s").text,
            bandwidth_remark(rate / ceiling, sweep->points[sweep->best].time, vb_record_figure(read, NULL)));
    else
        vb_finding_write(finding, "; the ceiling is unknown, because %s.",
                         read ? "its case has no rate" : finding->gap);
}

static void describe_job(struct vb_finding_draft *finding, const struct scaling_sweep *sweep) {
    const char *remark = "";
    if (sweep->n <= CACHED)
        remark = ", which most caches hold,";
    else if (sweep->n >= UNCACHED)
        remark = ", more than most caches hold,";
    char job[120];
    VB_FORMAT(job, "A sum of %s%s", vb_show_bytes(vb_mul(sweep->n, 4)).text, remark);
    describe_sweep(sweep, finding, job, 0);
    describe_ceiling(finding, sweep);
    const struct scaling_point *first = sweep->points, *best = first + sweep->best;
    double gain = first->time.median / best->time.median;
    vb_finding_value(finding, gain, "x");
    if (sweep->enough)
        vb_finding_answer(finding, "Yes, %.*fx as fast on %.0f workgroups.", gain < 1.1 ? 2 : 1, gain,
                          best->groups);
    else if (sweep->settled)
        vb_finding_too_noisy(finding);
    else
        vb_finding_answer(finding, "No, it is as fast on %s.", show_workgroups(first->groups).text);
}

static void answer_largest(struct vb_finding_draft *finding) {
    struct scaling_sweep sweep = largest_job(finding, UINT64_MAX);
    if (cite_sweep(&sweep, finding, SUM)) {
        describe_job(finding, &sweep);
        if (sweep.n <= CACHED)
            vb_finding_write(finding, " No larger sum ran on enough numbers of workgroups.");
    }
}

// This finding is left out where the main one is about this job already.
static void answer_cached(struct vb_finding_draft *finding) {
    struct scaling_sweep sweep = largest_job(finding, CACHED);
    bool separate = largest_job(finding, UINT64_MAX).n > CACHED;
    char selector[VB_ID_SIZE];
    VB_FORMAT(selector, SUM ",n=%" PRIu64, sweep.n ? sweep.n : CACHED);
    if (separate && cite_sweep(&sweep, finding, selector))
        describe_job(finding, &sweep);
    finding->in_run = finding->cases.count > 0;
}

static bool has_ticks(const struct scaling_point *point) {
    return vb_record_figure(point->record, "summed").median > 0 &&
           vb_record_figure(point->record, "longest").median > 0;
}

static void describe_ticks(struct vb_finding_draft *finding, const struct scaling_point *point,
                           const char *lead) {
    struct vb_figure elapsed = vb_record_figure(point->record, "elapsed");
    vb_finding_write(
        finding, "%s %s: summed %s, longest %s, elapsed %s", lead, show_workgroups(point->groups).text,
        vb_show_si(vb_record_figure(point->record, "summed").median, "tick").text,
        vb_show_si(vb_record_figure(point->record, "longest").median, "tick").text,
        (elapsed.median > 0 ? vb_show_si(elapsed.median, "tick") : vb_show_time(point->time.median)).text);
}

static void describe_clock(struct vb_finding_draft *finding, const struct scaling_sweep *sweep) {
    const struct scaling_point *first = sweep->points, *last = first + sweep->count - 1,
                               *enough = first + sweep->enough;
    struct vb_figure from = vb_record_figure(first->record, "summed"),
                     to = vb_record_figure(last->record, "summed");
    double elapsed = vb_record_figure(last->record, "elapsed").median;
    vb_finding_write(finding, "By the shader clock, a sum of %s", vb_show_bytes(vb_mul(sweep->n, 4)).text);
    describe_ticks(finding, first, " on");
    if (enough != first && enough != last && has_ticks(enough))
        describe_ticks(finding, enough, "; on");
    describe_ticks(finding, last, "; on");
    vb_finding_write(finding, ". From the first to the last, the summed time is %s, and the run is %s. ",
                     vb_show_change(to, from).text, vb_show_change(last->time, first->time).text);
    if (elapsed > 0)
        vb_finding_write(finding, "The sum counts every workgroup in flight: %.1f on average in the last.",
                         to.median / elapsed);
    else
        vb_finding_write(finding,
                         "This clock does not compare across workgroups, so elapsed is from timestamps.");
    vb_finding_value(finding, to.median / from.median, "x");
    vb_finding_answer_change(finding, "Summed, they take", to, from);
}

static void answer_clock(struct vb_finding_draft *finding) {
    struct scaling_sweep sweep = largest_job(finding, UINT64_MAX);
    if (cite_sweep(&sweep, finding, SUM)) {
        const struct scaling_point *first = sweep.points, *last = first + sweep.count - 1;
        if (has_ticks(first) && has_ticks(last))
            describe_clock(finding, &sweep);
        else if (vb_values_number(&first->record->details.observed, "clock", -1) == 0)
            VB_COPY(finding->gap, "the device lacks shaderDeviceClock and shaderSubgroupClock");
        else
            VB_FORMAT(finding->gap, "the shader clock stood still or ran backwards in %s",
                      (has_ticks(first) ? last : first)->record->id);
    }
}

const struct vb_question vb_scaling_questions[] = {
    {"resident_workgroups", "How many workgroups run at once?", answer_count,
     .title = "Workgroups in flight"},
    {"resident_workgroups/launch", "How many should I launch?", answer_launch},
    {"resident_workgroups/serial", "What if workgroups run in turn?", answer_serial},
    {"reduction_scaling", "Do more workgroups help a sum?", answer_largest, .title = "Speed-up of a sum"},
    {"reduction_scaling/cache", "Do they help a sum in the cache?", answer_cached},
    {"reduction_scaling/clock", "What do more workgroups cost?", answer_clock},
    {0},
};
