// reduction_scaling: a fixed sum on more and more workgroups, and what the shader clock says of them.
#include "findings/scaling.h"

#include <inttypes.h>
#include <math.h>

#define SUM "scaling/sum/*"

// A job of up to CACHED words fits the last cache of most devices, and one of UNCACHED words that of few.
#define CACHED VB_MIB
#define UNCACHED (16 * VB_MIB)

// A sum within this share of the read bandwidth is limited by it. One far above shows that it was no ceiling.
#define NEAR_CEILING 0.15

// Returns the largest job of up to `most` words. One on only two numbers of workgroups is the last resort.
static struct vb_sweep largest_job(struct vb_finding_draft *finding, uint64_t most) {
    struct vb_sweep sweep = {0}, largest = {0};
    while (vb_sweep_next(&sweep, finding, SUM) && sweep.n <= most)
        if (sweep.count >= VB_MIN(largest.count, 3))
            largest = sweep;
    return largest;
}

static void describe_ceiling(struct vb_finding_draft *finding, const struct vb_sweep *sweep) {
    double rate = vb_record_rate(sweep->points[sweep->best].record);
    finding->gap[0] = '\0';
    const struct vb_record *read =
        vb_finding_case(finding, "memory/read/bytes=%" PRIu64, vb_mul(sweep->n, 4));
    double ceiling = read ? vb_record_rate(read) : 0;
    if (rate <= 0)
        return;
    vb_finding_write(finding, " At best it reads %s", vb_show_si(rate, "B/s").text);
    if (ceiling > 0)
        vb_finding_write(finding, ", %.0f%% of the %s that this device reads at that size%s.",
                         100 * rate / ceiling, vb_show_si(ceiling, "B/s").text,
                         fabs(rate / ceiling - 1) <= NEAR_CEILING ? ", so bandwidth is the limit" : "");
    else
        vb_finding_write(finding, "; the ceiling is unknown, because %s.",
                         read ? "its case has no rate" : finding->gap);
}

static void describe_job(struct vb_finding_draft *finding, const struct vb_sweep *sweep) {
    const char *remark = "";
    if (sweep->n <= CACHED)
        remark = ", which most caches hold,";
    else if (sweep->n >= UNCACHED)
        remark = ", more than most caches hold,";
    char job[120];
    VB_FORMAT(job, "A sum of %s%s", vb_show_bytes(vb_mul(sweep->n, 4)).text, remark);
    vb_sweep_describe(sweep, finding, job, 0);
    describe_ceiling(finding, sweep);
    vb_finding_value(finding, sweep->points[0].time.median / sweep->points[sweep->best].time.median, "x");
}

static void answer_largest(struct vb_finding_draft *finding) {
    struct vb_sweep sweep = largest_job(finding, UINT64_MAX);
    if (vb_sweep_cite(&sweep, finding, SUM)) {
        describe_job(finding, &sweep);
        if (sweep.n <= CACHED)
            vb_finding_write(finding, " No larger sum ran on enough numbers of workgroups.");
    }
}

// This finding is left out where the main one is about this job already.
static void answer_cached(struct vb_finding_draft *finding) {
    struct vb_sweep sweep = largest_job(finding, CACHED);
    bool separate = largest_job(finding, UINT64_MAX).n > CACHED;
    char selector[VB_ID_SIZE];
    VB_FORMAT(selector, SUM ",n=%" PRIu64, sweep.n ? sweep.n : CACHED);
    if (separate && vb_sweep_cite(&sweep, finding, selector))
        describe_job(finding, &sweep);
    finding->in_run = finding->cases.count > 0;
}

static bool has_ticks(const struct vb_sweep_point *point) {
    return vb_record_figure(point->record, "summed").median > 0 &&
           vb_record_figure(point->record, "longest").median > 0;
}

static void describe_ticks(struct vb_finding_draft *finding, const struct vb_sweep_point *point,
                           const char *lead) {
    struct vb_figure elapsed = vb_record_figure(point->record, "elapsed");
    vb_finding_write(
        finding, "%s %s: summed %s, longest %s, elapsed %s", lead, vb_show_workgroups(point->groups).text,
        vb_show_si(vb_record_figure(point->record, "summed").median, "tick").text,
        vb_show_si(vb_record_figure(point->record, "longest").median, "tick").text,
        (elapsed.median > 0 ? vb_show_si(elapsed.median, "tick") : vb_show_time(point->time.median)).text);
}

static void describe_clock(struct vb_finding_draft *finding, const struct vb_sweep *sweep) {
    const struct vb_sweep_point *first = sweep->points, *last = first + sweep->count - 1,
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
}

static void answer_clock(struct vb_finding_draft *finding) {
    struct vb_sweep sweep = largest_job(finding, UINT64_MAX);
    if (vb_sweep_cite(&sweep, finding, SUM)) {
        const struct vb_sweep_point *first = sweep.points, *last = first + sweep.count - 1;
        if (has_ticks(first) && has_ticks(last))
            describe_clock(finding, &sweep);
        else if (vb_values_number(&first->record->details.observed, "clock", -1) == 0)
            VB_COPY(finding->gap, "the device lacks shaderDeviceClock and shaderSubgroupClock");
        else
            VB_FORMAT(finding->gap, "the shader clock stood still or ran backwards in %s",
                      (has_ticks(first) ? last : first)->record->id);
    }
}

const struct vb_question vb_scaling_sum_questions[] = {
    {"reduction_scaling", answer_largest},
    {"reduction_scaling/cache", answer_cached},
    {"reduction_scaling/clock", answer_clock},
    {0},
};
