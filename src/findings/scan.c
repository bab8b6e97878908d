// scan: which of the two prefix sums is faster, and what the single pass pays when workgroups stall.
#include "findings/pair.h"

#define PASSES "scan/passes"
#define SINGLE_PASS "scan/lookback"

// Cases with forced stalls have a further axis, so this leaves them out.
#define SINGLE_PASS_CASES SINGLE_PASS "/type=*,n=*"

// Both scans of one array.
struct scan_pair {
    const struct vb_record *single, *passes;
    struct vb_figure single_time, passes_time;
    struct vb_word size; // of the array
};

// The cases are NULL unless both were timed.
static struct scan_pair pair_with(const struct vb_result *result, const struct vb_record *single) {
    char id[VB_ID_SIZE];
    VB_FORMAT(id, PASSES "%s", single->id + vb_id_kernel_length(single->id));
    const struct vb_record *passes = vb_result_case(result, id);
    if (!passes || vb_record_rate(passes) <= 0 || vb_record_rate(single) <= 0)
        return (struct scan_pair){0};
    return (struct scan_pair){single, passes, vb_record_figure(single, NULL), vb_record_figure(passes, NULL),
                              vb_show_bytes(vb_mul(vb_id_number(single->id, "n"), 4))};
}

// Returns the pair with the most work. If `order` is not NULL, its single pass must stand so to its passes.
static struct scan_pair largest_pair(struct vb_finding_draft *finding, const enum vb_order *order) {
    struct scan_pair largest = {0};
    for (const struct vb_record *single = NULL;
         (single = vb_finding_next(finding, SINGLE_PASS_CASES, single));) {
        struct scan_pair pair = pair_with(finding->result, single);
        if (!pair.single || (order && vb_figure_order(pair.single_time, pair.passes_time) != *order))
            continue;
        if (!largest.single || single->work > largest.single->work)
            largest = pair;
    }
    if (largest.single) {
        vb_finding_cite(finding, largest.single);
        vb_finding_cite(finding, largest.passes);
    }
    return largest;
}

// Leaves the reason why no array was scanned in both ways.
static void explain_no_pair(struct vb_finding_draft *finding) {
    const struct vb_record *single = vb_finding_largest(finding, SINGLE_PASS_CASES);
    if (single)
        vb_finding_case(finding, PASSES "%s", single->id + vb_id_kernel_length(single->id));
    else
        vb_finding_largest(finding, PASSES "/*");
    vb_finding_gap(finding, "no array has a time for both scans");
}

static void describe_share_of_copy(struct vb_finding_draft *finding, struct scan_pair pair) {
    char id[VB_ID_SIZE];
    VB_FORMAT(id, "memory/copy/bytes=%.0f", pair.single->work / 2);
    const struct vb_record *copy = vb_result_case(finding->result, id);
    if (!copy || vb_record_rate(copy) <= 0)
        return;
    vb_finding_cite(finding, copy);
    vb_finding_write(finding,
                     " The single pass reaches %.0f%% of a copy's rate, and the passes reach %.0f%%.",
                     100 * vb_record_rate(pair.single) / vb_record_rate(copy),
                     100 * vb_record_rate(pair.passes) / vb_record_rate(copy));
}

// Names the largest array on which the other scan wins, if there is one.
static void describe_exception(struct vb_finding_draft *finding, enum vb_order order) {
    enum vb_order opposite = order == VB_ORDER_LESS ? VB_ORDER_MORE : VB_ORDER_LESS;
    struct scan_pair pair = largest_pair(finding, &opposite);
    if (pair.single)
        vb_finding_write(finding, " But on %s of %s, the single pass takes %s and the passes take %s.",
                         pair.size.text, vb_id_axis(pair.single->id, "type").text,
                         vb_show_figure(pair.single_time).text, vb_show_figure(pair.passes_time).text);
}

static void answer_which(struct vb_finding_draft *finding) {
    struct scan_pair pair = largest_pair(finding, NULL);
    if (!pair.single) {
        explain_no_pair(finding);
        return;
    }
    double speed_up = pair.passes_time.median / pair.single_time.median;
    enum vb_order order = vb_figure_order(pair.single_time, pair.passes_time);
    if (order == VB_ORDER_LESS)
        vb_finding_answer(finding, "Look-back: %.2fx as fast on %s.", speed_up, pair.size.text);
    else if (order == VB_ORDER_MORE)
        vb_finding_answer(finding, "Passes: %.2fx as fast on %s.", 1 / speed_up, pair.size.text);
    else if (order == VB_ORDER_SAME)
        vb_finding_answer(finding, "Either: they are as fast on %s.", pair.size.text);
    else
        vb_finding_too_noisy(finding);
    vb_finding_value(finding, speed_up, "x");
    vb_finding_write(
        finding, "A prefix sum of %s of %s takes %s in passes, and %s in a single pass with look-back: %s.",
        pair.size.text, vb_id_axis(pair.single->id, "type").text, vb_show_figure(pair.passes_time).text,
        vb_show_figure(pair.single_time).text, vb_show_change(pair.single_time, pair.passes_time).text);
    describe_share_of_copy(finding, pair);
    if (order == VB_ORDER_LESS || order == VB_ORDER_MORE)
        describe_exception(finding, order);
    if (pair.single->work / 2 < VB_BEYOND_CACHES)
        vb_finding_write(finding, " An array of that size may fit in a cache, so a larger one may differ.");
}

static void answer_stall(struct vb_finding_draft *finding) {
    struct vb_case_pair pair = vb_finding_pair(finding, SINGLE_PASS_CASES, "progress", "stalled");
    if (pair.base)
        vb_finding_write(
            finding,
            "The single pass over %s takes %s. When every eighth tile stalls, and other workgroups "
            "must sum it themselves, it still ends, and takes %s: %s.",
            vb_show_bytes(vb_mul(vb_id_number(pair.base->id, "n"), 4)).text, pair.base_time.text,
            pair.other_time.text, pair.change.text);
}

const struct vb_question vb_scan_questions[] = {
    {"scan", "Which prefix sum is faster?", answer_which, .title = "Speed-up of a single-pass scan"},
    {"scan/stall", "What if a scan's tiles stall?", answer_stall},
    {0},
};
