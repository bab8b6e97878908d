#include "findings/pair.h"

#include <math.h>

#define PLAIN "atomic/race/op=plain,*"

// Uses enough digits that a share just below 100 % does not read as 100 %.
static struct vb_word show_lost(double lost) {
    int digits = 1;
    while (digits < 8 && lost > 100 - 10 * pow(10, -digits))
        digits++;
    struct vb_word word;
    VB_FORMAT(word.text, "%.*f%%", digits, lost);
    return word;
}

static void answer_lost(struct vb_finding_draft *finding) {
    const struct vb_record *race = vb_finding_largest(finding, PLAIN);
    struct vb_figure lost = vb_finding_figure(finding, race, "lost");
    struct vb_figure kept = vb_finding_figure(finding, race, "kept");
    if (race && lost.rounds && kept.rounds && kept.median >= 1 && kept.median < 1.0001 * race->work) {
        vb_finding_value(finding, lost.median, "%");
        vb_finding_write(finding, "When %.0f invocations each add 1 to one word with no atomic, ",
                         race->work);
        // A file holds five digits, so each metric is the better source at its own end of the range.
        struct vb_word share =
            show_lost(lost.median < 50 ? lost.median : 100 * (1 - kept.median / race->work));
        vb_finding_answer(finding, "%s of the increments.", share.text);
        vb_finding_doubt_if_vague(finding, lost);
        vb_finding_write(finding, "%s of the increments are lost: the count ends at %.0f", share.text,
                         kept.median);
        if (kept.rounds > 1)
            vb_finding_write(finding, " (+-%.0f)", kept.spread * kept.median / 2);
        vb_finding_write(finding, ".");
        if (!(lost.median > 0))
            vb_finding_write(finding, " That is luck: it is still a data race.");
    } else if (race) {
        vb_finding_gap(finding, "%s has an impossible count", race->id);
    }
}

static void answer_price(struct vb_finding_draft *finding) {
    struct vb_case_pair pair = vb_finding_pair(finding, PLAIN, "op", "atomic");
    if (pair.base)
        vb_finding_write(
            finding, "%.0f racing increments take %s. With the atomic, which loses none, they take %s: %s.",
            pair.base->work, pair.base_time.text, pair.other_time.text, pair.change.text);
}

static void answer_latency(struct vb_finding_draft *finding) {
    const struct vb_record *chain = vb_finding_largest(finding, "atomic/latency/*");
    if (chain) {
        struct vb_figure step = vb_time_per_step(chain);
        vb_finding_value(finding, step.median, "ns");
        vb_finding_answer_time(finding, step, "with no contention");
        vb_finding_write(finding,
                         "An atomic add on a buffer takes %s to return its value, with no contention.",
                         vb_show_figure(step).text);
    }
}

const struct vb_question vb_atomic_questions[] = {
    {"lost_updates", "What does a data race lose?", answer_lost, .title = "Updates lost with no atomic"},
    {"lost_updates/price", "What if an atomic ends the race?", answer_price},
    {"lost_updates/latency", "How long does one atomic take?", answer_latency},
    {0},
};
