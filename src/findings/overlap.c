// What overlapping a job's copies with its kernels gains. A question's variant is its number of queues.
#include "findings/finding.h"
#include "result/ceiling.h"

#include <math.h>

// The text describes the job that gains most, and then at most this many others.
enum { MOST_OTHERS = 3 };

struct overlap_job {
    const struct vb_record *record; // NULL if a time is missing
    struct vb_figure overlapped, in_turn, slowest;
    const char *stage; // the name of the slowest
    enum vb_order order;
};

static struct overlap_job job_of(const struct vb_record *record) {
    struct overlap_job job = {record, vb_record_figure(record, "overlapped"),
                              vb_record_figure(record, "in_turn"),
                              .stage = vb_slowest_stage(record, "upload kernel download")};
    if (!job.stage || !(job.overlapped.median > 0) || !(job.in_turn.median > 0))
        return (struct overlap_job){0};
    job.slowest = vb_record_figure(record, job.stage);
    job.order = vb_figure_order(job.overlapped, job.in_turn);
    return job;
}

static double speed_up(const struct overlap_job *job) {
    return job->in_turn.median / job->overlapped.median;
}

// A gain that the noise allows comes before one that it hides, and that before a job that surely has none.
static bool gains_more(const struct overlap_job *a, const struct overlap_job *b) {
    static const int ranks[] = {
        [VB_ORDER_LESS] = 3, [VB_ORDER_TOO_NOISY] = 2, [VB_ORDER_SAME] = 1, [VB_ORDER_MORE] = 0};
    return a->order != b->order ? ranks[a->order] > ranks[b->order] : speed_up(a) > speed_up(b);
}

static void describe(struct vb_finding_draft *finding, const struct overlap_job *job) {
    const char *id = job->record->id;
    vb_finding_cite(finding, job->record);
    vb_finding_write(finding, "%s%s in %s chunks, with %s multiply-adds on each element and downloads=%s, ",
                     finding->text.length ? " " : "", vb_show_bytes(vb_id_number(id, "bytes")).text,
                     vb_id_axis(id, "chunks").text, vb_id_axis(id, "fmas").text,
                     vb_id_axis(id, "downloads").text);
    vb_finding_write(finding, "takes %s in turn and %s overlapped: %s. ", vb_show_figure(job->in_turn).text,
                     vb_show_figure(job->overlapped).text,
                     vb_show_change(job->overlapped, job->in_turn).text);
    vb_finding_write(
        finding, "Its slowest stage, the %s, takes %s alone, which is %.0f%% of the overlapped time.",
        job->stage, vb_show_figure(job->slowest).text, 100 * job->slowest.median / job->overlapped.median);
}

static void answer(struct vb_finding_draft *finding, const struct overlap_job *best) {
    // A quick run has only a small job, which says little about large ones.
    struct vb_word size = vb_show_bytes(vb_id_number(best->record->id, "bytes"));
    vb_finding_value(finding, speed_up(best), "x");
    if (best->order == VB_ORDER_TOO_NOISY)
        vb_finding_too_noisy(finding);
    else if (best->order == VB_ORDER_LESS)
        vb_finding_answer(finding, "Up to %.0f%% less time, on %s queues.",
                          fmin(100 * (1 - 1 / speed_up(best)), 99), finding->variant == 3 ? "three" : "two");
    else if (best->order == VB_ORDER_SAME)
        vb_finding_answer(finding, "Nothing at %s: one queue is as fast.", size.text);
    else
        vb_finding_answer(finding, "Nothing at %s: one queue is faster.", size.text);
}

// Returns the next measured case that uses the question's number of queues. Those on two have two selectors.
static const struct vb_record *next_case(struct vb_finding_draft *finding, const struct vb_record *previous) {
    static const char on_copy[] = "offload/overlap/downloads=copy_queue,*";
    if (finding->variant == 3)
        return vb_finding_next(finding, "offload/overlap/downloads=third_queue,*", previous);
    if (!previous || vb_id_selects(previous->id, on_copy)) {
        const struct vb_record *next = vb_finding_next(finding, on_copy, previous);
        if (next)
            return next;
        previous = NULL;
    }
    return vb_finding_next(finding, "offload/overlap/downloads=compute_queue,*", previous);
}

static void answer_overlap(struct vb_finding_draft *finding) {
    struct overlap_job best = {0};
    for (const struct vb_record *record = NULL; (record = next_case(finding, record));) {
        struct overlap_job job = job_of(record);
        if (job.record && (!best.record || gains_more(&job, &best)))
            best = job;
        if (job.record)
            continue;
        vb_finding_cite(finding, record);
        vb_finding_gap(finding, "%s lacks one of its five times", record->id);
    }
    if (!best.record)
        return;
    answer(finding, &best);
    describe(finding, &best);
    size_t others = 0;
    for (const struct vb_record *record = NULL; (record = next_case(finding, record));) {
        struct overlap_job job = job_of(record);
        if (job.record && record != best.record && others++ < MOST_OTHERS)
            describe(finding, &job);
    }
    if (others > MOST_OTHERS)
        vb_finding_write(finding, " The table has %zu more.", others - MOST_OTHERS);
}

const struct vb_question vb_overlap_questions[] = {
    {"overlap", "What does overlap gain?", answer_overlap, 2},
    {"overlap/third_queue", "What if three queues overlap?", answer_overlap, 3},
    {0},
};
