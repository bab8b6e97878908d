#include "base/stats.h"
#include "findings/finding.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define FIRST_CALLS "startup/first_call/*"

// The findings prefer a matmul of this size, where it was measured.
enum { USUAL_SIZE = 256 };

// The parts of a first call, in order. Those from MATMUL_PARTS on are the kernel's own.
static const char *const parts[] = {"loader",        "instance", "device", "allocation",
                                    "shader_module", "pipeline", "upload", "record",
                                    "first_submit",  "download", "rest"};
enum { MATMUL_PARTS = 3 };

// What an answer calls each of those parts.
static const char *const part_words[VB_COUNT(parts)] = {
    "the loader", "the instance", "the device",       "allocation",   "the shader module", "the pipeline",
    "the upload", "recording",    "the first submit", "the download", "in no known part"};

// The parts may be this far from the whole without a remark. A part that grows by less counts as fixed.
#define SUM_TOLERANCE 0.05
#define GROWTH 1.25

// The fixed time is undecided if more than this share of it is in parts that may have grown.
#define UNCLEAR_SHARE 0.1

static uint64_t size_of(const struct vb_record *record) {
    return vb_id_number(record->id, "n");
}

static const struct vb_record *usual_case(struct vb_finding_draft *finding, const char *selector) {
    const struct vb_record *first = vb_finding_next(finding, selector, NULL);
    for (const struct vb_record *record = first; record; record = vb_finding_next(finding, selector, record))
        if (size_of(record) == USUAL_SIZE)
            return record;
    return first;
}

// Adds the metrics round by round, so that the sum has a spread, which a sum of medians would lack.
static struct vb_figure add_up(struct vb_finding_draft *finding, const struct vb_record *record,
                               const char *const *names, size_t count) {
    size_t rounds = vb_finding_figure(finding, record, names[0]).rounds;
    double *medians = calloc(2 * rounds + 1, sizeof *medians), *sums = medians ? medians + rounds : NULL;
    bool ok = rounds > 0;
    for (size_t i = 0; ok && i < count; i++) {
        ok = vb_finding_figure(finding, record, names[i]).rounds == rounds;
        if (ok && !(medians && vb_metric_round_medians(vb_record_find(record, names[i]), medians))) {
            finding->text.failed = true; // memory ran out, which fails the whole derivation
            ok = false;
        }
        for (size_t round = 0; ok && round < rounds; round++)
            sums[round] += medians[round];
    }
    struct vb_figure figure = {0};
    if (ok)
        figure = (struct vb_figure){
            .median = vb_median(sums, rounds), .spread = vb_spread(sums, rounds), .rounds = rounds};
    else if (record)
        vb_finding_gap(finding, "the metrics of %s are not from the same rounds", record->id);
    free(medians);
    return figure;
}

static void describe_parts(struct vb_finding_draft *finding, const struct vb_record *record, double total) {
    double sum = 0;
    for (size_t i = 0; i < VB_COUNT(parts); i++) {
        double ns = vb_record_figure(record, parts[i]).median;
        vb_finding_write(finding, "%s%s %s", i ? ", " : " It went to: ", parts[i], vb_show_time(ns).text);
        if (ns >= 0.01 * total)
            vb_finding_write(finding, " (%.0f%%)", 100 * ns / total);
        sum += ns;
    }
    if (fabs(sum - total) > SUM_TOLERANCE * total)
        vb_finding_write(finding, "; these are medians of noisy rounds, and add up to %.0f%% of the whole",
                         100 * sum / total);
    vb_finding_write(finding, ".");
}

// Returns how much longer the first submit took than the second, or 0 if the two do not differ.
static double first_submit_excess(const struct vb_record *record) {
    struct vb_figure first = vb_record_figure(record, "first_submit"),
                     second = vb_record_figure(record, "second_submit");
    return vb_figure_is_less(second, first) ? first.median - second.median : 0;
}

static void answer_largest_part(struct vb_finding_draft *finding, const struct vb_record *record,
                                struct vb_figure total) {
    size_t largest = 0;
    for (size_t i = 1; i < VB_COUNT(parts); i++)
        if (vb_record_figure(record, parts[i]).median > vb_record_figure(record, parts[largest]).median)
            largest = i;
    vb_finding_answer(finding, "Of its %s, %.0f%% is %s.", vb_show_time(total.median).text,
                      100 * vb_record_figure(record, parts[largest]).median / total.median,
                      part_words[largest]);
    vb_finding_doubt_if_vague(finding, total);
}

static void answer_first_call(struct vb_finding_draft *finding) {
    const struct vb_record *record = usual_case(finding, FIRST_CALLS);
    struct vb_figure total = vb_finding_figure(finding, record, "total"),
                     second = vb_finding_figure(finding, record, "second_submit");
    if (total.median > 0 && second.rounds && add_up(finding, record, parts, VB_COUNT(parts)).rounds) {
        vb_finding_value(finding, total.median, "ns");
        answer_largest_part(finding, record, total);
        vb_finding_write(finding,
                         "With no shader cache, a process's first %" PRIu64 " x %" PRIu64
                         " matmul took %s, and submitting it again %s.",
                         size_of(record), size_of(record), vb_show_figure(total).text,
                         vb_show_figure(second).text);
        describe_parts(finding, record, total.median);
        double excess = first_submit_excess(record);
        if (excess > vb_record_figure(record, "pipeline").median)
            vb_finding_write(
                finding,
                " The first submit's extra %s is more than creating the pipeline took, as happens "
                "when a driver compiles inside the first dispatch.",
                vb_show_time(excess).text);
    }
}

static void describe_growth(struct vb_finding_draft *finding, const struct vb_record *small,
                            const struct vb_record *large) {
    struct vb_text fixed = {0}, grown = {0}, unclear = {0};
    double fixed_ns = 0, unclear_ns = 0;
    for (size_t i = 0; i < VB_COUNT(parts) - 1; i++) {
        struct vb_figure from = vb_record_figure(small, parts[i]), to = vb_record_figure(large, parts[i]);
        if (vb_figures_differ(from, to) && to.median > GROWTH * from.median) {
            vb_text_add(&grown, "%s%s from %s to %s", grown.length ? ", " : "", parts[i],
                        vb_show_time(from.median).text, vb_show_time(to.median).text);
        } else if (vb_figure_is_at_most(to, GROWTH, from)) {
            vb_text_add(&fixed, "%s%s", fixed.length ? ", " : "", parts[i]);
            fixed_ns += to.median;
        } else {
            vb_text_add(&unclear, "%s%s", unclear.length ? ", " : "", parts[i]);
            unclear_ns += to.median;
        }
    }
    double not_grown_ns = fixed_ns + unclear_ns;
    if (fixed.length || unclear.length)
        vb_finding_value(finding, not_grown_ns, "ns");
    if (unclear_ns > UNCLEAR_SHARE * not_grown_ns)
        vb_finding_too_noisy(finding);
    else if (fixed.length)
        vb_finding_answer(finding, "About %s does not grow with the size.", vb_show_time(not_grown_ns).text);
    else
        vb_finding_answer(finding, "None, as every part grows with the size.");
    if (fixed.length)
        vb_finding_write(finding, " %s of it is fixed, having grown by under a quarter: %s.",
                         vb_show_time(fixed_ns).text, vb_text_string(&fixed));
    if (unclear.length)
        vb_finding_write(finding, " Whether %s of it is fixed is too noisy to tell: %s.",
                         vb_show_time(unclear_ns).text, vb_text_string(&unclear));
    if (grown.length)
        vb_finding_write(finding, " These grew: %s.", vb_text_string(&grown));
    // The first submit holds the kernel's own time, which grows, and may hide a compile, which does not.
    if (first_submit_excess(small) > 0 && first_submit_excess(large) > 0)
        vb_finding_write(
            finding, " The first submit exceeded the second by %s at the small size and %s at the large.",
            vb_show_time(first_submit_excess(small)).text, vb_show_time(first_submit_excess(large)).text);
    vb_text_free(&fixed);
    vb_text_free(&grown);
    vb_text_free(&unclear);
}

static void answer_fixed_parts(struct vb_finding_draft *finding) {
    const struct vb_record *small = vb_finding_next(finding, FIRST_CALLS, NULL), *large = small;
    for (const struct vb_record *record = small; record;
         record = vb_finding_next(finding, FIRST_CALLS, record)) {
        small = size_of(record) < size_of(small) ? record : small;
        large = size_of(record) > size_of(large) ? record : large;
    }
    struct vb_figure from = vb_finding_figure(finding, small, "total"),
                     to = vb_finding_figure(finding, large, "total");
    if (small && size_of(small) == size_of(large)) {
        VB_COPY(finding->gap, "it needs startup/first_call at two sizes, and only one was measured");
    } else if (from.rounds && to.rounds && add_up(finding, small, parts, VB_COUNT(parts)).rounds &&
               add_up(finding, large, parts, VB_COUNT(parts)).rounds) {
        vb_finding_write(finding,
                         "From size %" PRIu64 " to %" PRIu64 ", the first call went from %s to %s: %s.",
                         size_of(small), size_of(large), vb_show_time(from.median).text,
                         vb_show_time(to.median).text, vb_show_change(to, from).text);
        describe_growth(finding, small, large);
    }
}

static void answer_second_queue(struct vb_finding_draft *finding) {
    const struct vb_record *record = vb_finding_case(finding, "startup/queues");
    struct vb_figure reused = vb_finding_figure(finding, record, "reused"),
                     second = vb_finding_figure(finding, record, "second_queue");
    if (reused.rounds)
        vb_finding_write(finding, "A tiny dispatch took %s on a queue that had been used",
                         vb_show_figure(reused).text);
    if (reused.rounds && !second.rounds)
        vb_finding_write(finding, ". A second queue was not measured: %s.", finding->gap);
    if (reused.rounds && second.rounds) {
        vb_finding_value(finding, second.median, "ns");
        vb_finding_answer_change(finding, "Its first use takes", second, reused);
        vb_finding_write(finding, ", and %s as the first work of a second queue: %s.",
                         vb_show_figure(second).text, vb_show_change(second, reused).text);
        if (vb_figure_is_less(reused, second))
            vb_finding_write(finding, " Keeping one queue saves %s for each further queue.",
                             vb_show_time(second.median - reused.median).text);
        else if (!finding->undecided)
            vb_finding_write(finding, " Keeping one queue saves nothing that matters in a first dispatch.");
    }
}

static void answer_second_device(struct vb_finding_draft *finding) {
    static const char *const costs[] = {"its_creation", "its_pipeline", "second_device"};
    const struct vb_record *record = vb_finding_case(finding, "startup/queues");
    struct vb_figure reused = vb_finding_figure(finding, record, "reused"),
                     whole = add_up(finding, record, costs, VB_COUNT(costs));
    if (reused.rounds && whole.rounds) {
        vb_finding_value(finding, whole.median, "ns");
        vb_finding_answer_time(finding, whole, "up to its first result");
        vb_finding_write(
            finding,
            "On a second logical device, a tiny dispatch took %s in all: %s to create the device, %s "
            "for the pipeline again, and %s for the first dispatch. Against %s on the device and "
            "queue in use, that is %s.",
            vb_show_figure(whole).text, vb_show_time(vb_record_figure(record, costs[0]).median).text,
            vb_show_time(vb_record_figure(record, costs[1]).median).text,
            vb_show_time(vb_record_figure(record, costs[2]).median).text, vb_show_time(reused.median).text,
            vb_show_change(whole, reused).text);
    }
}

static void answer_warmup(struct vb_finding_draft *finding) {
    const struct vb_record *warmed = usual_case(finding, "startup/warmed_call/*");
    uint64_t size = warmed ? size_of(warmed) : USUAL_SIZE;
    const struct vb_record *plain = vb_finding_case(finding, "startup/first_call/n=%" PRIu64, size);
    const size_t count = VB_COUNT(parts) - MATMUL_PARTS;
    struct vb_figure with = add_up(finding, warmed, parts + MATMUL_PARTS, count),
                     without = add_up(finding, plain, parts + MATMUL_PARTS, count),
                     empty = vb_finding_figure(finding, warmed, "warmup"),
                     second = vb_finding_figure(finding, warmed, "second_submit");
    if (with.rounds && without.median > 0 && empty.rounds && second.rounds) {
        vb_finding_value(finding, 100 * with.median / without.median, "%");
        vb_finding_answer_saving(finding, with, without);
        vb_finding_write(finding,
                         "Once there was a device, the first %" PRIu64 " x %" PRIu64
                         " matmul took %s, and %s after an empty kernel: %s. The empty kernel took %s",
                         size, size, vb_show_figure(without).text, vb_show_figure(with).text,
                         vb_show_change(with, without).text, vb_show_time(empty.median).text);
        if (vb_figure_is_less(with, without))
            vb_finding_write(finding, " and absorbed %s", vb_show_time(without.median - with.median).text);
        else if (!finding->undecided)
            vb_finding_write(finding, " and absorbed nothing that matters");
        vb_finding_write(finding, "; a second submit of the matmul took %s.",
                         vb_show_time(second.median).text);
    }
}

const struct vb_question vb_startup_questions[] = {
    {"first_call", "Why is the first call slow?", answer_first_call, .title = "A process's first call"},
    {"first_call/fixed", "How much of that call is fixed?", answer_fixed_parts},
    {"second_queue", "What does a second queue cost?", answer_second_queue,
     .title = "First dispatch on a second queue"},
    {"second_queue/device", "What does a second device cost?", answer_second_device},
    {"warmup_transfer", "Does an empty warm-up help?", answer_warmup,
     .title = "First call left after a warm-up"},
    {0},
};
