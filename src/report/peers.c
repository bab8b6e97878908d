#include "report/peers.h"

#include "compare/runs.h"
#include "report/headline.h"

#include <math.h>
#include <stdlib.h>

// This many median absolute deviations are three standard deviations.
#define PEER_SCATTER (3 * 1.4826)

// A figure of fewer rounds than this may be too little to judge other cards by.
enum { STEADY_ROUNDS = 12 };

// One card's measurement of a case.
struct peer_time {
    uint64_t work;
    double time;
    const struct vb_record *record;
    bool steady;    // it has enough rounds, and is neither noisy nor drifting
    double scatter; // in a case's median: the ratio to it that the cards' own differences explain
};

struct peer_times {
    struct peer_time *list;
    size_t count;
};

static int work_order(const void *left, const void *right) {
    const struct peer_time *a = left, *b = right;
    return (a->work > b->work) - (a->work < b->work);
}

static int time_order(const void *left, const void *right) {
    const struct peer_time *a = left, *b = right;
    int order = work_order(a, b);
    return order ? order : (a->time > b->time) - (a->time < b->time);
}

static bool collect_times(struct peer_times *times, const struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        struct vb_figure figure = vb_record_figure(record, NULL);
        if (figure.median <= 0)
            continue;
        struct peer_time *time = VB_LIST_ADD(*times);
        if (!time)
            return false;
        bool steady = figure.rounds >= STEADY_ROUNDS && figure.spread <= VB_NOISY_SPREAD && !figure.drifting;
        *time = (struct peer_time){vb_work_hash(result, record), figure.median, record, steady};
    }
    return true;
}

// Takes the sorted times of one case. Of two in the middle it returns the faster, so that a slow half of the
// cards still stands out.
static struct peer_time find_median(const struct peer_time *times, size_t count) {
    size_t middle = (count - 1) / 2, below = middle, above = middle;
    struct peer_time median = times[middle];
    // The deviations are visited from the least upwards, as far as their own median.
    double deviation = 0;
    for (size_t i = 0; i < middle; i++) {
        double down = log(median.time / times[below - 1].time), up = log(times[above + 1].time / median.time);
        deviation = fmin(down, up);
        if (down < up)
            below--;
        else
            above++;
    }
    median.scatter = exp(PEER_SCATTER * deviation);
    return median;
}

// One unsteady card in the middle would leave all the others undecided. So if enough of a case's times are
// steady, this moves those to the front. It returns how many times to use.
static size_t prefer_steady(struct peer_time *times, size_t count) {
    size_t steady = 0;
    for (size_t i = 0; i < count; i++)
        steady += times[i].steady;
    if (steady < VB_LEAST_PEERS)
        return count;
    for (size_t i = 0, kept = 0; i < count; i++)
        if (times[i].steady)
            times[kept++] = times[i];
    return steady;
}

// Leaves only the median of each case that enough cards measured, in the order of their work.
static void keep_medians(struct peer_times *times) {
    size_t kept = 0;
    if (times->count)
        qsort(times->list, times->count, sizeof *times->list, time_order);
    for (size_t first = 0, end = 0; first < times->count; first = end) {
        while (end < times->count && times->list[end].work == times->list[first].work)
            end++;
        size_t count = prefer_steady(&times->list[first], end - first);
        if (count >= VB_LEAST_PEERS)
            times->list[kept++] = find_median(&times->list[first], count);
    }
    times->count = kept;
}

static const struct peer_time *median_of(const struct peer_times *medians, const struct vb_result *result,
                                         const struct vb_record *record) {
    struct peer_time key = {vb_work_hash(result, record)};
    return medians->count ? bsearch(&key, medians->list, medians->count, sizeof key, work_order) : NULL;
}

static int id_order(const void *left, const void *right) {
    const struct vb_judgement *a = left, *b = right;
    return strcmp(a->id, b->id);
}

// The rounds of a run show how one card varies, but not how cards do. So a case counts as the same if its
// ratio is within the cards' scatter.
static void allow_for_scatter(struct vb_comparison *comparison, const struct peer_times *medians,
                              const struct vb_result *result) {
    if (!comparison->count)
        return;
    qsort(comparison->list, comparison->count, sizeof *comparison->list, id_order);
    for (size_t i = 0; i < result->record_count; i++) {
        const struct peer_time *median = median_of(medians, result, &result->records[i]);
        struct vb_judgement key = {0};
        VB_COPY(key.id, result->records[i].id);
        struct vb_judgement *found = bsearch(&key, comparison->list, comparison->count, sizeof key, id_order);
        if (!median || !found || (found->verdict != VB_SLOWER && found->verdict != VB_FASTER))
            continue;
        if (fmax(found->ratio, 1 / found->ratio) <= median->scatter) {
            found->verdict = VB_SAME;
            found->regression = false;
        }
    }
    vb_comparison_sort(comparison);
}

// The other side is a run that is made of the median card's record of each case, which it borrows.
static bool judge_peer(struct vb_peer *peer, const struct peer_times *medians, struct vb_error *error) {
    const struct vb_result *result = peer->result;
    struct vb_result typical = {.header = result->header};
    typical.records = calloc(result->record_count + 1, sizeof *typical.records);
    if (!typical.records)
        return vb_fail_memory(error);
    for (size_t i = 0; i < result->record_count; i++) {
        const struct peer_time *median = median_of(medians, result, &result->records[i]);
        if (median)
            typical.records[typical.record_count++] = *median->record;
    }
    struct vb_comparison comparison = {0};
    bool ok =
        vb_compare_runs(&comparison, &typical, result, &(struct vb_strings){0}, VB_PEER_THRESHOLD, error);
    if (ok) {
        allow_for_scatter(&comparison, medians, result);
        vb_assess(&peer->assessment, result, &comparison);
        peer->assessment.absent = medians->count - VB_MIN(typical.record_count, medians->count);
        peer->mean_ratio = vb_comparison_tally(&comparison).mean;
    }
    vb_comparison_free(&comparison);
    free(typical.records);
    return ok;
}

bool vb_peers_judge(struct vb_peer *peers, size_t count, struct vb_error *error) {
    struct peer_times times = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = collect_times(&times, peers[i].result) || vb_fail_memory(error);
    keep_medians(&times);
    for (size_t i = 0; ok && i < count; i++)
        ok = judge_peer(&peers[i], &times, error);
    free(times.list);
    return ok;
}
