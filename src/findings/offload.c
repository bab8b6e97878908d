// Where an offloaded job's time goes, and from which size it beats a plain C loop.
#include "findings/finding.h"

#include <ctype.h>
#include <string.h>

#define LOOP "a plain optimised C loop on one thread"
#define FIRST_CALL "startup/first_call/*"

enum { ADD, MATMUL, JOBS };
enum { STARTUP, WARM, RESIDENT, ANSWERS };

static const struct offload_job {
    const char *selector, *noun, *unit;
} jobs[JOBS] = {
    {"offload/add/*", "vector add", "elements"},
    {"offload/matmul/*", "matmul", "rows"},
};

static const struct answer {
    const char *metric, *manner;
} answers[ANSWERS] = {
    {"total", "with start-up"},
    {"warm", "warm with transfers"},
    {"resident", "with the data already on the device"},
};

static uint64_t size_of(const struct vb_record *record) {
    return vb_id_number(record->id, "n");
}

static struct vb_word show_size(const struct vb_record *record) {
    struct vb_word word;
    VB_FORMAT(word.text, "n=%s", vb_show_count(size_of(record)).text);
    return word;
}

// Returns the measured case of the next larger size, or the smallest one. Cases with other axes are left out.
static const struct vb_record *next_size(struct vb_finding_draft *finding, const char *selector,
                                         const struct vb_record *previous) {
    const struct vb_record *best = NULL;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));)
        if (!strchr(record->id, ',') && size_of(record) > (previous ? size_of(previous) : 0) &&
            (!best || size_of(record) < size_of(best)))
            best = record;
    if (!best && !previous)
        vb_finding_gap(finding, "this run measured only variants of %s", selector);
    return best;
}

// Reads a figure of the case, and returns whether it is a time that can be divided by.
static bool read_time(struct vb_finding_draft *finding, const struct vb_record *record, const char *name,
                      struct vb_figure *figure) {
    *figure = vb_finding_figure(finding, record, name);
    if (record && figure->median <= 0)
        vb_finding_gap(finding, "%s has no time for %s", record->id, name);
    return figure->median > 0;
}

// Returns a + sign * b. Their noise adds up with either sign.
static struct vb_figure combine(struct vb_figure a, double sign, struct vb_figure b) {
    double sum = a.median + sign * b.median;
    if (!b.rounds || sum <= 0)
        return a;
    return (struct vb_figure){sum, (a.spread * a.median + b.spread * b.median) / sum,
                              VB_MIN(a.rounds, b.rounds)};
}

static struct vb_word show_percent(double percent) {
    struct vb_word word;
    VB_FORMAT(word.text, "%.*f%%", (percent < 10) + (percent < 0.1), percent);
    return word;
}

struct share {
    const struct vb_record *record; // NULL if there is no share
    struct vb_figure kernel, total;
    double percent;
};

static struct share share_of(struct vb_finding_draft *finding, const struct vb_record *record) {
    struct share share = {0};
    if (read_time(finding, record, "total", &share.total) &&
        read_time(finding, record, "kernel", &share.kernel)) {
        share.record = record;
        share.percent = 100 * share.kernel.median / share.total.median;
    }
    return share;
}

static struct share largest_share(struct vb_finding_draft *finding, const struct offload_job *job) {
    const struct vb_record *last = NULL;
    for (const struct vb_record *record; (record = next_size(finding, job->selector, last));)
        last = record;
    return share_of(finding, last);
}

static void describe_share(struct vb_finding_draft *finding, const struct offload_job *job,
                           struct share share) {
    vb_finding_write(finding, "The kernel is %s of a whole %s at %s: %s of %s.",
                     show_percent(share.percent).text, job->noun, show_size(share.record).text,
                     vb_show_figure(share.kernel).text, vb_show_figure(share.total).text);
}

static void describe_parts(struct vb_finding_draft *finding, struct share share) {
    static const char *const names[] = {"allocate", "upload", "dispatch", "download", "free"};
    struct vb_figure parts[VB_COUNT(names)], around = {.rounds = SIZE_MAX};
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        parts[i] = vb_finding_figure(finding, share.record, names[i]);
        if (!parts[i].rounds)
            return;
        if (strcmp(names[i], "dispatch"))
            around = combine(around, 1, parts[i]);
    }
    for (size_t i = 0; i < VB_COUNT(names); i++)
        vb_finding_write(finding, "%s %s %s", i ? "," : " The parts are", names[i],
                         vb_show_time(parts[i].median).text);
    vb_finding_write(finding, "; against the kernel, the time to allocate, copy and free is %s.",
                     vb_show_change(around, share.kernel).text);
}

static void doubt_share(struct vb_finding_draft *finding, struct share share) {
    vb_finding_doubt_if_vague(finding, share.kernel);
    vb_finding_doubt_if_vague(finding, share.total);
}

static void answer_share_of_job(struct vb_finding_draft *finding) {
    const struct offload_job *job = &jobs[finding->variant];
    struct share large = largest_share(finding, job);
    if (large.record) {
        struct share small = share_of(finding, next_size(finding, job->selector, NULL));
        describe_share(finding, job, large);
        describe_parts(finding, large);
        if (small.record && small.record != large.record)
            vb_finding_write(finding, " At %s the kernel is %s of %s.", show_size(small.record).text,
                             show_percent(small.percent).text, vb_show_figure(small.total).text);
        vb_finding_value(finding, large.percent, "%");
        vb_finding_answer(finding, "%s of the whole, at %s.", show_percent(large.percent).text,
                          show_size(large.record).text);
        doubt_share(finding, large);
    }
}

static void describe_gap(struct vb_finding_draft *finding, const struct offload_job *job) {
    vb_finding_write(finding, "The %s has no answer: %s.", job->noun, finding->gap);
}

static void answer_share(struct vb_finding_draft *finding) {
    struct share shares[JOBS];
    for (size_t i = 0; i < JOBS; i++) {
        finding->gap[0] = '\0';
        shares[i] = largest_share(finding, &jobs[i]);
        vb_finding_write(finding, "%s", i ? " " : "");
        if (shares[i].record)
            describe_share(finding, &jobs[i], shares[i]);
        else
            describe_gap(finding, &jobs[i]);
    }
    if (shares[ADD].record)
        vb_finding_value(finding, shares[ADD].percent, "%");
    size_t first = shares[ADD].record ? ADD : MATMUL;
    if (shares[ADD].record && shares[MATMUL].record)
        vb_finding_answer(finding, "%s of a %s, %s of a %s.", show_percent(shares[ADD].percent).text,
                          jobs[ADD].noun, show_percent(shares[MATMUL].percent).text, jobs[MATMUL].noun);
    else if (shares[first].record)
        vb_finding_answer(finding, "%s of a %s.", show_percent(shares[first].percent).text, jobs[first].noun);
    for (size_t i = 0; i < JOBS; i++)
        if (shares[i].record)
            doubt_share(finding, shares[i]);
}

// Adds up what a process pays once, before it has a device.
static bool read_opening(struct vb_finding_draft *finding, struct vb_figure *sum) {
    static const char *const names[] = {"loader", "instance", "device"};
    const struct vb_record *record = next_size(finding, FIRST_CALL, NULL);
    *sum = (struct vb_figure){.rounds = SIZE_MAX};
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        struct vb_figure part = vb_finding_figure(finding, record, names[i]);
        if (!part.rounds)
            return false;
        *sum = combine(*sum, 1, part);
    }
    return true;
}

// The compile is the job's own, because a tuned shader can take many times as long as that of the start-up
// cases. A driver may put it off until the first job.
static bool read_compile(struct vb_finding_draft *finding, const struct vb_record *record,
                         struct vb_figure *sum) {
    struct vb_figure first, warm;
    if (!read_time(finding, record, "pipeline", sum) || !read_time(finding, record, "first_job", &first) ||
        !read_time(finding, record, "warm", &warm))
        return false;
    if (first.median > warm.median)
        *sum = combine(*sum, 1, combine(first, -1, warm));
    return true;
}

// The times of the device and of the loop at one size.
struct size_point {
    const struct vb_record *record; // NULL if there is no such point
    struct vb_figure device, loop;
    struct vb_figure compile; // with start-up, a part of `device`
};

struct crossing {
    struct vb_figure opening;
    const struct vb_record *largest; // NULL if no size was compared
    struct size_point from;          // the device wins here, and at every larger size
    struct size_point below;         // the largest size where it does not
    const struct vb_record *level;   // from here to `below`, neither is shown to stay ahead
    bool noisy;                      // at `below`, it is too noisy to tell which is ahead
    const struct vb_record *lead;    // the start of the latest run of wins before `below`
    const struct vb_record *stray;   // it wins here, but is shown not to at some larger size
};

static void add_point(struct crossing *crossing, struct size_point point) {
    crossing->largest = point.record;
    enum vb_order order = vb_figure_order(point.device, point.loop);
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

static struct crossing find_crossing(struct vb_finding_draft *finding, const struct offload_job *job,
                                     const struct answer *answer) {
    struct crossing crossing = {0};
    finding->gap[0] = '\0';
    const struct vb_record *record = next_size(finding, job->selector, NULL);
    bool cold = answer == &answers[STARTUP];
    if (record && cold && !read_opening(finding, &crossing.opening)) {
        vb_finding_cite(finding, record);
        return crossing;
    }
    for (; record; record = next_size(finding, job->selector, record)) {
        struct size_point point = {record};
        if (!read_time(finding, record, answer->metric, &point.device) ||
            !read_time(finding, record, "c_loop", &point.loop) ||
            (cold && !read_compile(finding, record, &point.compile)))
            continue;
        point.device = combine(combine(point.device, 1, crossing.opening), 1, point.compile);
        add_point(&crossing, point);
    }
    return crossing;
}

static void describe_times(struct vb_finding_draft *finding, struct size_point point) {
    vb_finding_write(finding, "at %s the device takes %s and the loop %s", show_size(point.record).text,
                     vb_show_figure(point.device).text, vb_show_figure(point.loop).text);
}

// Says why neither side wins at `below`.
static const char *closeness(const struct crossing *crossing) {
    return crossing->noisy ? "too noisy to tell" : "the same";
}

// `ending` names the job where the question does not.
static void answer_crossing(struct vb_finding_draft *finding, const struct crossing *crossing,
                            const char *ending) {
    if (!crossing->below.record)
        vb_finding_answer(finding, "Already at %s%s.", show_size(crossing->from.record).text, ending);
    else if (crossing->from.record)
        vb_finding_answer(finding, "From %s%s%s.", show_size(crossing->from.record).text,
                          crossing->noisy ? " or earlier" : "", ending);
    else if (crossing->noisy)
        vb_finding_too_noisy(finding);
    else
        vb_finding_answer(finding, "Never, up to %s%s.", show_size(crossing->largest).text, ending);
}

static void describe_verdict(struct vb_finding_draft *finding, const struct crossing *crossing) {
    if (!crossing->below.record)
        vb_finding_write(finding, "Already at the smallest size measured, %s",
                         show_size(crossing->from.record).text);
    else if (crossing->from.record)
        vb_finding_write(finding, "From %s", show_size(crossing->from.record).text);
    else if (crossing->noisy)
        vb_finding_write(finding, "Too noisy to tell from %s on", show_size(crossing->level).text);
    else
        vb_finding_write(finding, "Never, up to %s%s", show_size(crossing->largest).text,
                         crossing->level ? ", where the two take the same time" : "");
    if (!crossing->from.record && crossing->stray)
        vb_finding_write(finding, ", but for a lead at %s that does not last",
                         show_size(crossing->stray).text);
}

// Says why the sweep ends where it does, if the run tried to go further.
static void describe_end(struct vb_finding_draft *finding, const struct offload_job *job,
                         const struct vb_record *last) {
    const struct vb_record *next = NULL, *end = finding->result->records + finding->result->record_count;
    for (const struct vb_record *record = finding->result->records; record < end; record++)
        if (vb_same_kernel(record->id, last->id) && size_of(record) > size_of(last) &&
            (!next || size_of(record) < size_of(next)))
            next = record;
    finding->gap[0] = '\0';
    if (next)
        vb_finding_figure(finding, vb_finding_case(finding, "%s", next->id), "c_loop");
    if (finding->gap[0])
        vb_finding_write(finding, " No larger %s was compared: %s.", job->noun, finding->gap);
}

static void describe_evidence(struct vb_finding_draft *finding, const struct offload_job *job,
                              const struct crossing *crossing) {
    if (!crossing->from.record) {
        describe_times(finding, crossing->below);
        vb_finding_write(finding, ".");
        describe_end(finding, job, crossing->largest);
        return;
    }
    describe_times(finding, crossing->from);
    if (crossing->largest != crossing->from.record)
        vb_finding_write(finding, ", and it stays ahead up to %s", show_size(crossing->largest).text);
    vb_finding_write(finding, ".");
    if (!crossing->below.record)
        return;
    vb_finding_write(finding, " Below that, ");
    describe_times(finding, crossing->below);
    if (crossing->level)
        vb_finding_write(finding, ", which is %s, so the crossing may be as early as %s", closeness(crossing),
                         show_size(crossing->level).text);
    if (crossing->stray)
        vb_finding_write(finding, "; a lead at %s does not last", show_size(crossing->stray).text);
    vb_finding_write(finding, ".");
}

// Only a crossing with a size on each side of it has a value.
static void set_value(struct vb_finding_draft *finding, const struct offload_job *job,
                      const struct crossing *crossing) {
    if (crossing->from.record && crossing->below.record)
        vb_finding_value(finding, (double)size_of(crossing->from.record), job->unit);
}

static void answer_answer(struct vb_finding_draft *finding) {
    const struct offload_job *job = &jobs[finding->variant / ANSWERS];
    const struct answer *answer = &answers[finding->variant % ANSWERS];
    struct crossing crossing = find_crossing(finding, job, answer);
    if (crossing.largest) {
        vb_finding_write(finding, "When does a %s beat " LOOP ", %s? ", job->noun, answer->manner);
        describe_verdict(finding, &crossing);
        vb_finding_write(finding, ": ");
        describe_evidence(finding, job, &crossing);
        struct size_point shown = crossing.from.record ? crossing.from : crossing.below;
        if (answer == &answers[STARTUP])
            vb_finding_write(finding,
                             " At %s start-up is %s to open the device and %s to compile, timed once.",
                             show_size(shown.record).text, vb_show_figure(crossing.opening).text,
                             vb_show_time(shown.compile.median).text);
        set_value(finding, job, &crossing);
        answer_crossing(finding, &crossing, "");
    }
}

static void describe_answers(struct vb_finding_draft *finding, const struct offload_job *job) {
    struct crossing warm = find_crossing(finding, job, &answers[WARM]);
    if (!warm.largest) {
        describe_gap(finding, job);
        return;
    }
    vb_finding_write(finding, "When does a %s beat " LOOP "?", job->noun);
    for (size_t i = 0; i < ANSWERS; i++) {
        struct crossing crossing = find_crossing(finding, job, &answers[i]);
        vb_finding_write(finding, " %c%s: ", toupper(answers[i].manner[0]), answers[i].manner + 1);
        if (crossing.largest)
            describe_verdict(finding, &crossing);
        else
            vb_finding_write(finding, "Not measured");
        if (crossing.from.record && crossing.level)
            vb_finding_write(finding, " (%s at %s)", closeness(&crossing),
                             show_size(crossing.below.record).text);
        vb_finding_write(finding, ".");
    }
    if (job == &jobs[MATMUL])
        set_value(finding, job, &warm);
    if (!finding->answer[0])
        answer_crossing(finding, &warm, vb_phrase(", for a %s", job->noun).text);
}

static void answer_break_even(struct vb_finding_draft *finding) {
    describe_answers(finding, &jobs[MATMUL]);
    vb_finding_write(finding, " ");
    describe_answers(finding, &jobs[ADD]);
}

const struct vb_question vb_offload_questions[] = {
    {"kernel_share", "How much of a job is the kernel?", answer_share},
    {"kernel_share/add", "What is an add's kernel share?", answer_share_of_job, ADD},
    {"kernel_share/matmul", "What is a matmul's kernel share?", answer_share_of_job, MATMUL},
    {"break_even", "When is offloading worth it?", answer_break_even},
    {"break_even/add_startup", "When does a cold add win?", answer_answer, ADD *ANSWERS + STARTUP},
    {"break_even/add_warm", "When does a warm add win?", answer_answer, ADD *ANSWERS + WARM},
    {"break_even/add_resident", "When does a resident add win?", answer_answer, ADD *ANSWERS + RESIDENT},
    {"break_even/matmul_startup", "When does a cold matmul win?", answer_answer, MATMUL *ANSWERS + STARTUP},
    {"break_even/matmul_warm", "When does a warm matmul win?", answer_answer, MATMUL *ANSWERS + WARM},
    {"break_even/matmul_resident", "When does a resident matmul win?", answer_answer,
     MATMUL *ANSWERS + RESIDENT},
    {0},
};
