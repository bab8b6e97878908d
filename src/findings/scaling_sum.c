// reduction_scaling: a fixed sum on more and more workgroups, and what the shader clock says of them.
#include "findings/scaling.h"

#include <inttypes.h>
#include <math.h>

#define SUM "scaling/sum/*"

// Words. Up to here a job fits the last cache of most devices, and from here on that of few.
#define CACHED VB_MIB
#define UNCACHED (16 * VB_MIB)

// As a share of the read bandwidth. A sum that is further above it shows that it was no ceiling in this run.
#define NEAR_CEILING 0.15

// The largest job of up to `most` words. One on only two numbers of workgroups is the last resort.
static struct vb_ladder largest_job(struct vb_finding_draft *finding, uint64_t most) {
    struct vb_ladder ladder = {0}, largest = {0};
    while (vb_ladder_next(&ladder, finding, SUM) && ladder.n <= most)
        if (ladder.count >= VB_MIN(largest.count, 3))
            largest = ladder;
    return largest;
}

static void say_ceiling(struct vb_finding_draft *finding, const struct vb_ladder *ladder) {
    double rate = vb_record_rate(ladder->rungs[ladder->best].record);
    finding->gap[0] = '\0';
    const struct vb_record *read =
        vb_finding_case(finding, "memory/read/bytes=%" PRIu64, vb_mul(ladder->n, 4));
    double ceiling = read ? vb_record_rate(read) : 0;
    if (rate <= 0)
        return;
    vb_finding_say(finding, " At best it reads %s", vb_show_si(rate, "B/s").text);
    if (ceiling > 0)
        vb_finding_say(finding, ", %.0f%% of the %s that this device reads at that size%s.",
                       100 * rate / ceiling, vb_show_si(ceiling, "B/s").text,
                       fabs(rate / ceiling - 1) <= NEAR_CEILING ? ", so bandwidth is the limit" : "");
    else
        vb_finding_say(finding, "; the ceiling is unknown, because %s.",
                       read ? "its case has no rate" : finding->gap);
}

static void say_job(struct vb_finding_draft *finding, const struct vb_ladder *ladder) {
    char job[120];
    VB_FORMAT(job, "A sum of %s%s", vb_show_bytes(vb_mul(ladder->n, 4)).text,
              ladder->n <= CACHED     ? ", which most caches hold,"
              : ladder->n >= UNCACHED ? ", more than most caches hold,"
                                      : "");
    vb_ladder_say(ladder, finding, job, 0);
    say_ceiling(finding, ladder);
    vb_finding_value(finding, ladder->rungs[0].time.median / ladder->rungs[ladder->best].time.median, "x");
}

static void derive_largest(struct vb_result *result) {
    struct vb_finding_draft finding = vb_finding_start(result, "reduction_scaling");
    struct vb_ladder ladder = largest_job(&finding, UINT64_MAX);
    if (vb_ladder_cite(&ladder, &finding, SUM)) {
        say_job(&finding, &ladder);
        if (ladder.n <= CACHED)
            vb_finding_say(&finding, " No larger sum ran on enough numbers of workgroups.");
    }
    vb_finding_end(&finding);
}

// Left out where the main finding is about this job already.
static void derive_cached(struct vb_result *result) {
    struct vb_finding_draft finding = vb_finding_start(result, "reduction_scaling/cache");
    struct vb_ladder ladder = largest_job(&finding, CACHED);
    bool separate = largest_job(&finding, UINT64_MAX).n > CACHED;
    char pattern[VB_ID_SIZE];
    VB_FORMAT(pattern, SUM ",n=%" PRIu64, ladder.n ? ladder.n : CACHED);
    if (separate && vb_ladder_cite(&ladder, &finding, pattern))
        say_job(&finding, &ladder);
    finding.in_run = finding.cases.count > 0;
    vb_finding_end(&finding);
}

static bool has_ticks(const struct vb_rung *rung) {
    return vb_record_figure(rung->record, "summed").median > 0 &&
           vb_record_figure(rung->record, "longest").median > 0;
}

static void say_ticks(struct vb_finding_draft *finding, const struct vb_rung *rung, const char *lead) {
    struct vb_figure elapsed = vb_record_figure(rung->record, "elapsed");
    vb_finding_say(
        finding, "%s %s: summed %s, longest %s, elapsed %s", lead, vb_show_workgroups(rung->groups).text,
        vb_show_si(vb_record_figure(rung->record, "summed").median, "tick").text,
        vb_show_si(vb_record_figure(rung->record, "longest").median, "tick").text,
        (elapsed.median > 0 ? vb_show_si(elapsed.median, "tick") : vb_show_time(rung->time.median)).text);
}

static void say_clock(struct vb_finding_draft *finding, const struct vb_ladder *ladder) {
    const struct vb_rung *first = ladder->rungs, *last = first + ladder->count - 1,
                         *enough = first + ladder->enough;
    struct vb_figure from = vb_record_figure(first->record, "summed"),
                     to = vb_record_figure(last->record, "summed");
    double elapsed = vb_record_figure(last->record, "elapsed").median;
    vb_finding_say(finding, "By the shader clock, a sum of %s", vb_show_bytes(vb_mul(ladder->n, 4)).text);
    say_ticks(finding, first, " on");
    if (enough != first && enough != last && has_ticks(enough))
        say_ticks(finding, enough, "; on");
    say_ticks(finding, last, "; on");
    vb_finding_say(finding, ". From the first to the last, the summed time is %s, and the run is %s. ",
                   vb_show_change(to, from).text, vb_show_change(last->time, first->time).text);
    if (elapsed > 0)
        vb_finding_say(finding, "The sum counts every workgroup in flight: %.1f on average in the last.",
                       to.median / elapsed);
    else
        vb_finding_say(finding,
                       "This clock does not compare across workgroups, so elapsed is from timestamps.");
    vb_finding_value(finding, to.median / from.median, "x");
}

static void derive_clock(struct vb_result *result) {
    struct vb_finding_draft finding = vb_finding_start(result, "reduction_scaling/clock");
    struct vb_ladder ladder = largest_job(&finding, UINT64_MAX);
    if (vb_ladder_cite(&ladder, &finding, SUM)) {
        const struct vb_rung *first = ladder.rungs, *last = first + ladder.count - 1;
        if (has_ticks(first) && has_ticks(last))
            say_clock(&finding, &ladder);
        else if (vb_values_number(&first->record->details.observed, "clock", -1) == 0)
            VB_COPY(finding.gap, "the device lacks shaderDeviceClock and shaderSubgroupClock");
        else
            VB_FORMAT(finding.gap, "the shader clock stood still or ran backwards in %s",
                      (has_ticks(first) ? last : first)->record->id);
    }
    vb_finding_end(&finding);
}

void vb_derive_reduction_scaling(struct vb_result *result) {
    derive_largest(result);
    derive_cached(result);
    derive_clock(result);
}
