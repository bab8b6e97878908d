// launch_latency: where the time of one launch goes, and what changes it.
#include "findings/finding.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define SPLIT "dispatch/split/queue=%s,by=%s"
#define PLAIN_BATCH "dispatch/batch/call=direct,record=once,barrier=no,n="

// A part that most rounds could not resolve has no figure: the other rounds are only its longest.
static struct vb_figure part(const struct vb_record *record, const char *name) {
    if (!record)
        return (struct vb_figure){0};
    struct vb_figure figure = vb_record_figure(record, name);
    return 2 * figure.rounds > vb_record_figure(record, NULL).rounds ? figure : (struct vb_figure){0};
}

static const char *why_missing(const struct vb_record *record, const char *name) {
    const struct vb_metric *metric = vb_record_find(record, name);
    const char *reason = vb_values_text(&record->details.unmeasured, name);
    if (reason)
        return reason;
    return metric && metric->note[0] ? metric->note : "it was not recorded";
}

// Blocking is what most programs do, so it comes first.
static const struct vb_record *split_case(struct vb_finding_draft *finding, const char *queue) {
    const struct vb_record *record = vb_finding_case(finding, SPLIT, queue, "block");
    return record ? record : vb_finding_case(finding, SPLIT, queue, "*");
}

static const struct {
    const char *metric, *words;
} parts[] = {{"record", "record"},
             {"submit", "submit"},
             {"queued", "queued to start"},
             {"execute", "execute"},
             {"wake", "end to wake"}};

static void describe_parts(struct vb_finding_draft *finding, const struct vb_record *record) {
    const char *separator = ":";
    for (size_t i = 0; i < VB_COUNT(parts); i++) {
        struct vb_figure figure = part(record, parts[i].metric);
        if (!figure.rounds)
            continue;
        vb_finding_write(finding, "%s %s %s", separator, parts[i].words, vb_show_time(figure.median).text);
        separator = ",";
    }
    vb_finding_write(finding, ".");
}

// Neighbouring parts that are missing for the same reason give it once.
static void describe_missing_parts(struct vb_finding_draft *finding, const struct vb_record *record) {
    const char *reason = NULL;
    for (size_t i = 0; i < VB_COUNT(parts); i++) {
        if (part(record, parts[i].metric).rounds)
            continue;
        const char *next = why_missing(record, parts[i].metric);
        if (reason && strcmp(reason, next))
            vb_finding_write(finding, " (%s)", reason);
        vb_finding_write(finding, "%s %s", reason ? " or" : " There is no figure for", parts[i].words);
        reason = next;
    }
    if (reason)
        vb_finding_write(finding, " (%s).", reason);
}

static void answer_split(struct vb_finding_draft *finding) {
    const struct vb_record *record = split_case(finding, "idle");
    struct vb_figure whole = vb_finding_figure(finding, record, NULL);
    if (whole.rounds) {
        vb_finding_value(finding, whole.median, "ns");
        vb_finding_answer_time(finding, whole, "on an idle queue");
        vb_finding_write(finding, "One empty launch on an idle queue takes %s with by=%s",
                         vb_show_figure(whole).text, vb_id_axis(record->id, "by").text);
        describe_parts(finding, record);
        struct vb_figure execute = part(record, "execute");
        if (execute.rounds && execute.median < whole.median)
            vb_finding_write(
                finding,
                " Both clocks are right: the host's times all of that, and the device's only the "
                "execution, which is %.0f%% of it.",
                100 * execute.median / whole.median);
        describe_missing_parts(finding, record);
    }
    // The finding is given whenever the run has any case of the family.
    vb_finding_next(finding, "dispatch/*", NULL);
}

// Ends a sentence with a time, and with how it stands to `base` if that was measured.
static void describe_against(struct vb_finding_draft *finding, struct vb_figure time, struct vb_figure base,
                             const char *where) {
    vb_finding_write(finding, "%s", vb_show_figure(time).text);
    if (base.rounds)
        vb_finding_write(finding, ", against %s %s: %s", vb_show_time(base.median).text, where,
                         vb_show_change(time, base).text);
    vb_finding_write(finding, ".");
}

static void answer_busy(struct vb_finding_draft *finding) {
    const struct vb_record *busy = split_case(finding, "busy");
    struct vb_figure whole = vb_finding_figure(finding, busy, NULL);
    if (!whole.rounds)
        return;
    const struct vb_record *idle = vb_finding_case(finding, SPLIT, "idle", vb_id_axis(busy->id, "by").text);
    struct vb_figure start = part(busy, "to_start"), execute = part(busy, "execute");
    if (start.rounds) {
        vb_finding_value(finding, start.median, "ns");
        vb_finding_answer_time(finding, start, "pass before the kernel starts");
        vb_finding_write(finding, "Behind a long kernel, the time from the submit call to the start is ");
        describe_against(finding, start, part(idle, "to_start"), "on an idle queue");
    } else {
        vb_finding_answer_time(finding, whole, "pass before the launch ends");
        vb_finding_write(
            finding,
            "Behind a long kernel, the time to the start is not known (%s), but the whole launch takes ",
            why_missing(busy, "to_start"));
        describe_against(finding, whole, part(idle, NULL), "on an idle queue");
    }
    if (execute.rounds) {
        vb_finding_write(finding, " A clock that runs from the start leaves out the work ahead, and reads ");
        describe_against(finding, execute, part(idle, "execute"), "on an idle queue");
    }
}

static const struct {
    const char *by, *words;
} waits[] = {{"block", "blocking on the fence"},
             {"poll", "polling the fence"},
             {"timeline", "blocking on a timeline semaphore"},
             {"counter", "polling a timeline semaphore"},
             {"memory", "polling mapped memory"}};

// Lists the ways that stand in this order to the best one, and returns their number.
static size_t describe_rivals(struct vb_finding_draft *finding, const struct vb_figure *times, size_t best,
                              enum vb_order order, const char *verdict) {
    size_t count = 0;
    for (size_t i = 0; i < VB_COUNT(waits); i++)
        if (i != best && times[i].rounds && vb_figure_order(times[i], times[best]) == order)
            vb_finding_write(finding, "%s %s", count++ ? " and" : "; against", waits[i].words);
    if (count)
        vb_finding_write(finding, ", that is %s", verdict);
    return count;
}

static void describe_fastest(struct vb_finding_draft *finding, const struct vb_figure *times, size_t best) {
    const char *words = waits[best].words;
    vb_finding_write(finding, " The lowest time is by %s", words);
    size_t ties = describe_rivals(finding, times, best, VB_ORDER_SAME, "the same");
    size_t doubts = describe_rivals(finding, times, best, VB_ORDER_TOO_NOISY, "too noisy to tell");
    vb_finding_write(finding, ".");
    if (doubts)
        vb_finding_too_noisy(finding);
    else if (ties)
        vb_finding_answer(finding, "%zu ways tie, at about %s.", ties + 1,
                          vb_show_time(times[best].median).text);
    else
        vb_finding_answer(finding, "%c%s.", toupper(words[0]), words + 1);
}

static void answer_wait(struct vb_finding_draft *finding) {
    struct vb_figure times[VB_COUNT(waits)];
    size_t best = 0, listed = 0;
    for (size_t i = 0; i < VB_COUNT(waits); i++) {
        const struct vb_record *record = vb_finding_case(finding, "dispatch/wait/by=%s", waits[i].by);
        times[i] = vb_finding_figure(finding, record, NULL);
        if (!times[i].rounds)
            continue;
        if (!listed || times[i].median < times[best].median)
            best = i;
        struct vb_figure cpu = part(record, "cpu");
        vb_finding_write(finding, "%s %s by %s", listed++ ? "," : "A round trip takes",
                         vb_show_time(times[i].median).text, waits[i].words);
        if (cpu.rounds)
            vb_finding_write(finding, " (CPU %s)", vb_show_time(cpu.median).text);
    }
    if (!listed) {
        // A way that was skipped says more than one that was not asked for.
        finding->gap[0] = '\0';
        vb_finding_figure(finding, vb_finding_case(finding, "dispatch/wait/*"), NULL);
        vb_finding_gap(finding, "no known way of waiting was in this run");
        return;
    }
    vb_finding_value(finding, times[best].median, "ns");
    vb_finding_write(finding, ".");
    if (listed > 1)
        describe_fastest(finding, times, best);
    else
        vb_finding_answer_time(finding, times[best], "by the only way measured");
    if (!strcmp(waits[best].by, "memory"))
        vb_finding_write(finding, " Vulkan does not promise that a store is seen before its submit ends.");
}

// Returns the largest batch with this prefix whose plain counterpart, left in `plain`, was measured too.
static const struct vb_record *largest_batch(struct vb_finding_draft *finding, const char *prefix,
                                             const struct vb_record **plain) {
    char selector[VB_ID_SIZE];
    VB_FORMAT(selector, "%s*", prefix);
    const struct vb_record *largest = NULL;
    uint64_t most = 0;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, selector, record));) {
        uint64_t n = vb_id_number(record->id, "n");
        char id[VB_ID_SIZE];
        VB_FORMAT(id, PLAIN_BATCH "%s", vb_id_axis(record->id, "n").text);
        const struct vb_record *base = vb_finding_next(finding, id, NULL);
        if (n > most && base && vb_record_figure(base, NULL).rounds &&
            vb_record_figure(record, NULL).rounds) {
            most = n;
            largest = record;
            *plain = base;
        }
    }
    if (!largest)
        vb_finding_gap(finding, "%s has no figure", selector);
    return largest;
}

static struct vb_figure per_dispatch(struct vb_finding_draft *finding, const struct vb_record *record) {
    struct vb_figure figure = vb_finding_figure(finding, record, NULL);
    figure.median /= (double)vb_id_number(record->id, "n");
    return figure;
}

static void answer_batch(struct vb_finding_draft *finding) {
    const struct vb_record *same, *largest = largest_batch(finding, PLAIN_BATCH, &same);
    uint64_t n = largest ? vb_id_number(largest->id, "n") : 0;
    if (n == 1) {
        vb_finding_cite(finding, largest);
        VB_COPY(finding->gap, "no batch of more than one dispatch has a figure");
    } else if (n) {
        struct vb_figure each = per_dispatch(finding, largest);
        struct vb_figure alone = vb_finding_figure(finding, vb_finding_case(finding, PLAIN_BATCH "1"), NULL);
        vb_finding_value(finding, each.median, "ns");
        if (alone.rounds)
            vb_finding_answer_saving(finding, each, alone);
        else
            vb_finding_answer_time(finding, each, "each, but none ran alone");
        vb_finding_write(finding, "In one submit of %" PRIu64 ", an empty dispatch takes ", n);
        describe_against(finding, each, alone, "alone");
    }
}

enum batch_variant { BARRIER, INDIRECT, RERECORD };

static void answer_variant(struct vb_finding_draft *finding) {
    static const struct {
        const char *prefix, *with, *without;
    } variants[] = {
        [BARRIER] = {"dispatch/batch/call=direct,record=once,barrier=yes,n=", "after a barrier", "with none"},
        [INDIRECT] = {"dispatch/batch/call=indirect,record=once,barrier=no,n=", "if it is indirect",
                      "if it is direct"},
        [RERECORD] = {"dispatch/batch/call=direct,record=again,barrier=no,n=",
                      "if the commands are recorded each time", "if they are reused"},
    };
    const struct vb_record *plain = NULL,
                           *variant = largest_batch(finding, variants[finding->variant].prefix, &plain);
    if (variant) {
        struct vb_figure each = per_dispatch(finding, variant), base = per_dispatch(finding, plain);
        vb_finding_value(finding, each.median, "ns");
        vb_finding_answer_change(finding, "A dispatch takes", each, base);
        vb_finding_write(finding, "In one submit of %" PRIu64 ", a dispatch takes %s %s, against %s %s: %s.",
                         vb_id_number(variant->id, "n"), vb_show_figure(each).text,
                         variants[finding->variant].with, vb_show_time(base.median).text,
                         variants[finding->variant].without, vb_show_change(each, base).text);
    }
}

const struct vb_question vb_dispatch_questions[] = {
    {"launch_latency", "What does a launch cost?", answer_split, .title = "One empty launch"},
    {"launch_latency/busy", "What if the queue is busy?", answer_busy},
    {"launch_latency/wait", "Which way to wait is fastest?", answer_wait},
    {"launch_latency/batch", "Does batching help a dispatch?", answer_batch},
    {"launch_latency/barrier", "What does a barrier cost?", answer_variant, BARRIER},
    {"launch_latency/indirect", "What if a dispatch is indirect?", answer_variant, INDIRECT},
    {"launch_latency/rerecord", "What does recording again cost?", answer_variant, RERECORD},
    {0},
};
