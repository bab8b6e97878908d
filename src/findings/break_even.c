#include "findings/break_even.h"

#include "findings/offload_jobs.h"

#include <ctype.h>

#define FIRST_CALL "startup/first_call/*"

static const struct answer {
    const char *metric, *manner;
} answers[VB_CHARGE_COUNT] = {
    {"total", "with start-up"},
    {"warm", "warm with transfers"},
    {"resident", "with the data already on the device"},
};

// What the device is held against.
static const struct baseline {
    const char *metric, *noun;
} loop = {"c_loop", "loop"}, blas = {"blas", "BLAS"};

// Adds up what a process pays once, before it has a device.
static bool read_opening(struct vb_finding_draft *finding, struct vb_figure *sum) {
    static const char *const names[] = {"loader", "instance", "device"};
    const struct vb_record *record = vb_offload_next_size(finding, FIRST_CALL, NULL);
    *sum = (struct vb_figure){.rounds = SIZE_MAX};
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        struct vb_figure part = vb_finding_figure(finding, record, names[i]);
        if (!part.rounds)
            return false;
        *sum = vb_offload_combine(*sum, 1, part);
    }
    return true;
}

// The compile is the job's own, because a tuned shader can take many times as long as that of the start-up
// cases. A driver may put it off until the first job.
static bool read_compile(struct vb_finding_draft *finding, const struct vb_record *record,
                         struct vb_figure *sum) {
    struct vb_figure first, warm;
    if (!vb_offload_time(finding, record, "pipeline", sum) ||
        !vb_offload_time(finding, record, "first_job", &first) ||
        !vb_offload_time(finding, record, "warm", &warm))
        return false;
    if (first.median > warm.median)
        *sum = vb_offload_combine(*sum, 1, vb_offload_combine(first, -1, warm));
    return true;
}

// The times of the device and of the host at one size.
struct size_point {
    const struct vb_record *record; // NULL if there is no such point
    struct vb_figure device, host;
    struct vb_figure compile; // with start-up, a part of `device`
};

struct crossing {
    const struct baseline *baseline;
    struct vb_figure opening;
    const struct vb_record *largest; // NULL if no size was compared
    struct size_point from;          // the device wins here, and at every larger size
    struct size_point below;         // the largest size where it does not
    const struct vb_record *level;   // from here to `below`, neither is shown to stay ahead
    bool noisy;                      // at `below`, it is too noisy to tell which is ahead
    const struct vb_record *lead;    // the start of the latest run of wins before `below`
    const struct vb_record *untimed; // the smallest size at which the baseline has no time
    const struct vb_record *stray;   // it wins here, but is shown not to at some larger size
};

static void add_point(struct crossing *crossing, struct size_point point) {
    crossing->largest = point.record;
    enum vb_order order = vb_figure_order(point.device, point.host);
    if (order == VB_ORDER_LESS) {
        if (!crossing->from.record)
            crossing->from = point;
        return;
    }
    const struct vb_record *from = crossing->from.record;
    if (from)
        crossing->lead = from;
    if (order == VB_ORDER_MORE)
        crossing->level = NULL;
    else if (order == VB_ORDER_SAME && (from || crossing->noisy || !crossing->level))
        crossing->level = point.record;
    else if (!crossing->level)
        crossing->level = from ? from : point.record;
    crossing->noisy = order == VB_ORDER_TOO_NOISY;
    if (!crossing->noisy)
        crossing->stray = crossing->lead;
    crossing->from.record = NULL;
    crossing->below = point;
}

static struct crossing find_crossing(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                                     const struct answer *answer, const struct baseline *baseline) {
    struct crossing crossing = {baseline};
    finding->gap[0] = '\0';
    const struct vb_record *record = vb_offload_next_size(finding, job->selector, NULL);
    bool cold = answer == &answers[VB_CHARGE_STARTUP];
    if (record && cold && !read_opening(finding, &crossing.opening)) {
        vb_finding_cite(finding, record);
        return crossing;
    }
    for (; record; record = vb_offload_next_size(finding, job->selector, record)) {
        struct size_point point = {record};
        if (!crossing.untimed && !vb_record_figure(record, baseline->metric).rounds)
            crossing.untimed = record;
        if (!vb_offload_time(finding, record, answer->metric, &point.device) ||
            !vb_offload_time(finding, record, baseline->metric, &point.host) ||
            (cold && !read_compile(finding, record, &point.compile)))
            continue;
        point.device =
            vb_offload_combine(vb_offload_combine(point.device, 1, crossing.opening), 1, point.compile);
        add_point(&crossing, point);
    }
    return crossing;
}

static void describe_times(struct vb_finding_draft *finding, const struct crossing *crossing,
                           struct size_point point) {
    vb_finding_write(finding, "at %s the device takes %s and the %s %s",
                     vb_offload_show_size(point.record).text, vb_show_figure(point.device).text,
                     crossing->baseline->noun, vb_show_figure(point.host).text);
}

// Says why neither side wins at `below`.
static const char *closeness(const struct crossing *crossing) {
    return crossing->noisy ? "too noisy to tell" : "the same";
}

// `ending` names the job where the question does not.
static void answer_crossing(struct vb_finding_draft *finding, const struct crossing *crossing,
                            const char *ending) {
    if (!crossing->below.record)
        vb_finding_answer(finding, "Already at %s%s.", vb_offload_show_size(crossing->from.record).text,
                          ending);
    else if (crossing->from.record)
        vb_finding_answer(finding, "From %s%s%s.", vb_offload_show_size(crossing->from.record).text,
                          crossing->noisy ? " or earlier" : "", ending);
    else if (crossing->noisy)
        vb_finding_too_noisy(finding);
    else
        vb_finding_answer(finding, "Never, up to %s%s.", vb_offload_show_size(crossing->largest).text,
                          ending);
}

static void describe_verdict(struct vb_finding_draft *finding, const struct crossing *crossing) {
    if (!crossing->below.record)
        vb_finding_write(finding, "Already at the smallest size measured, %s",
                         vb_offload_show_size(crossing->from.record).text);
    else if (crossing->from.record)
        vb_finding_write(finding, "From %s", vb_offload_show_size(crossing->from.record).text);
    else if (crossing->noisy)
        vb_finding_write(finding, "Too noisy to tell from %s on", vb_offload_show_size(crossing->level).text);
    else
        vb_finding_write(finding, "Never, up to %s%s", vb_offload_show_size(crossing->largest).text,
                         crossing->level ? ", where the two take the same time" : "");
    if (!crossing->from.record && crossing->stray)
        vb_finding_write(finding, ", but for a lead at %s that does not last",
                         vb_offload_show_size(crossing->stray).text);
}

// Says why the sweep ends where it does, if the run tried to go further.
static void describe_end(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                         const struct crossing *crossing) {
    const struct vb_record *last = crossing->largest;
    const struct vb_record *next = NULL, *end = finding->result->records + finding->result->record_count;
    for (const struct vb_record *record = finding->result->records; record < end; record++)
        if (vb_same_kernel(record->id, last->id) && vb_offload_size(record) > vb_offload_size(last) &&
            (!next || vb_offload_size(record) < vb_offload_size(next)))
            next = record;
    finding->gap[0] = '\0';
    if (next)
        vb_finding_figure(finding, vb_finding_case(finding, "%s", next->id), crossing->baseline->metric);
    if (finding->gap[0])
        vb_finding_write(finding, " No larger %s was compared: %s.", job->noun, finding->gap);
}

static void describe_evidence(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                              const struct crossing *crossing) {
    if (!crossing->from.record) {
        describe_times(finding, crossing, crossing->below);
        vb_finding_write(finding, ".");
        describe_end(finding, job, crossing);
        return;
    }
    describe_times(finding, crossing, crossing->from);
    if (crossing->largest != crossing->from.record)
        vb_finding_write(finding, ", and it stays ahead up to %s",
                         vb_offload_show_size(crossing->largest).text);
    vb_finding_write(finding, ".");
    if (!crossing->below.record)
        return;
    vb_finding_write(finding, " Below that, ");
    describe_times(finding, crossing, crossing->below);
    if (crossing->level)
        vb_finding_write(finding, ", which is %s, so the crossing may be as early as %s", closeness(crossing),
                         vb_offload_show_size(crossing->level).text);
    if (crossing->stray)
        vb_finding_write(finding, "; a lead at %s does not last", vb_offload_show_size(crossing->stray).text);
    vb_finding_write(finding, ".");
}

// Only a crossing with a size on each side of it has a value.
static void set_value(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                      const struct crossing *crossing) {
    if (crossing->from.record && crossing->below.record)
        vb_finding_value(finding, (double)vb_offload_size(crossing->from.record), job->unit);
}

bool vb_blas_was_tried(const struct vb_record *record) {
    return vb_record_find(record, blas.metric) || vb_values_text(&record->details.unmeasured, blas.metric);
}

struct vb_phrase vb_show_blas(const struct vb_record *record) {
    const char *name = vb_values_text(&record->details.observed, "blas_library");
    double threads = vb_values_number(&record->details.observed, "blas_threads", 0);
    struct vb_phrase shown = vb_phrase("%.100s", name ? name : "a BLAS");
    if (threads >= 1)
        VB_EXTEND(shown.text, " on %.6g thread%s", threads, threads == 1 ? "" : "s");
    else
        VB_EXTEND(shown.text, " on an unknown number of threads");
    return shown;
}

// `record` is a case that timed the baseline.
static void describe_question(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                              const struct baseline *baseline, const struct vb_record *record) {
    vb_finding_write(finding, "When does a %s beat %s", job->noun,
                     baseline == &blas ? vb_show_blas(record).text
                                       : "a plain optimised C loop on one thread");
}

// A library may fail at some sizes only. describe_end has explained those after a sweep with no crossing.
static void describe_untimed(struct vb_finding_draft *finding, const struct crossing *crossing) {
    const struct vb_record *record = crossing->untimed;
    if (!record || (!crossing->from.record && vb_offload_size(record) > vb_offload_size(crossing->largest)))
        return;
    finding->gap[0] = '\0';
    vb_finding_figure(finding, record, crossing->baseline->metric);
    vb_finding_write(finding, " Not every size was compared: %s.", finding->gap);
}

// Many systems have only the reference BLAS, and a tuned one is slow while its threads wait for busy cores.
// Either flatters the device more than the loop does.
static void describe_gain(struct vb_finding_draft *finding, const struct vb_record *record) {
    struct vb_figure library = vb_record_figure(record, blas.metric),
                     plain = vb_record_figure(record, loop.metric);
    if (!(library.median > 0 && plain.median > 0))
        return;
    vb_finding_write(finding, " At %s the plain loop takes %s.", vb_offload_show_size(record).text,
                     vb_show_figure(plain).text);
    enum vb_order order = vb_figure_order(library, plain);
    if (order == VB_ORDER_SAME || order == VB_ORDER_MORE)
        vb_finding_write(
            finding, " The BLAS is no faster there, so it may be untuned, or have more threads than help.");
}

// Answers for one job and one baseline, with what the finding's variant charges to the device.
static void answer_in_detail(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                             const struct baseline *baseline) {
    const struct answer *answer = &answers[finding->variant];
    struct crossing crossing = find_crossing(finding, job, answer, baseline);
    if (!crossing.largest)
        return;
    describe_question(finding, job, baseline, crossing.largest);
    vb_finding_write(finding, ", %s? ", answer->manner);
    describe_verdict(finding, &crossing);
    vb_finding_write(finding, ": ");
    describe_evidence(finding, job, &crossing);
    struct size_point shown = crossing.from.record ? crossing.from : crossing.below;
    if (answer == &answers[VB_CHARGE_STARTUP])
        vb_finding_write(finding, " At %s start-up is %s to open the device and %s to compile, timed once.",
                         vb_offload_show_size(shown.record).text, vb_show_figure(crossing.opening).text,
                         vb_show_time(shown.compile.median).text);
    if (baseline == &blas && answer == &answers[VB_CHARGE_WARM]) {
        describe_untimed(finding, &crossing);
        describe_gain(finding, shown.record);
    }
    set_value(finding, job, &crossing);
    answer_crossing(finding, &crossing, "");
}

void vb_break_even_add(struct vb_finding_draft *finding) {
    answer_in_detail(finding, &vb_offload_jobs[VB_JOB_ADD], &loop);
}

void vb_break_even_matmul(struct vb_finding_draft *finding) {
    answer_in_detail(finding, &vb_offload_jobs[VB_JOB_MATMUL], &loop);
}

void vb_break_even_blas(struct vb_finding_draft *finding) {
    const struct vb_result *result = finding->result;
    bool tried = false, timed = false;
    for (size_t i = 0; i < result->record_count; i++) {
        tried |= vb_blas_was_tried(&result->records[i]);
        timed |= vb_record_figure(&result->records[i], blas.metric).rounds > 0;
    }
    // Without any time, the main finding says why, and its details would only repeat that.
    if (timed || (tried && finding->variant == VB_CHARGE_WARM))
        answer_in_detail(finding, &vb_offload_jobs[VB_JOB_MATMUL], &blas);
}

// Gives the verdict for each thing that the device may be charged for. `warm` has compared some size.
static void describe_verdicts(struct vb_finding_draft *finding, const struct vb_offload_job *job,
                              const struct crossing *warm) {
    describe_question(finding, job, warm->baseline, warm->largest);
    vb_finding_write(finding, "?");
    for (size_t i = 0; i < VB_CHARGE_COUNT; i++) {
        struct crossing crossing = find_crossing(finding, job, &answers[i], warm->baseline);
        vb_finding_write(finding, " %c%s: ", toupper(answers[i].manner[0]), answers[i].manner + 1);
        if (crossing.largest)
            describe_verdict(finding, &crossing);
        else
            vb_finding_write(finding, "Not measured");
        if (crossing.from.record && crossing.level)
            vb_finding_write(finding, " (%s at %s)", closeness(&crossing),
                             vb_offload_show_size(crossing.below.record).text);
        vb_finding_write(finding, ".");
    }
}

static void answer_against_loop(struct vb_finding_draft *finding, const struct vb_offload_job *job) {
    struct crossing warm = find_crossing(finding, job, &answers[VB_CHARGE_WARM], &loop);
    if (!warm.largest) {
        vb_offload_describe_gap(finding, job);
        return;
    }
    describe_verdicts(finding, job, &warm);
    if (job == &vb_offload_jobs[VB_JOB_MATMUL])
        set_value(finding, job, &warm);
    if (!finding->answer[0])
        answer_crossing(finding, &warm, vb_phrase(", for a %s", job->noun).text);
}

// The answer and the value are against the loop, so that they mean the same with any BLAS or none.
void vb_break_even(struct vb_finding_draft *finding) {
    answer_against_loop(finding, &vb_offload_jobs[VB_JOB_MATMUL]);
    vb_finding_write(finding, " ");
    struct crossing warm =
        find_crossing(finding, &vb_offload_jobs[VB_JOB_MATMUL], &answers[VB_CHARGE_WARM], &blas);
    if (warm.largest) {
        describe_verdicts(finding, &vb_offload_jobs[VB_JOB_MATMUL], &warm);
        vb_finding_write(finding, " ");
    }
    answer_against_loop(finding, &vb_offload_jobs[VB_JOB_ADD]);
}
