#include "report/tuning.h"

#include <inttypes.h>

enum { FASTEST_SHOWN = 5, FAULTS_SHOWN = 3 };

void vb_view_tuning_counts(struct vb_document *document, const struct vb_tuning_log *log) {
    struct vb_trial_counts counts = vb_count_trials(log);
    vb_document_field(document, VB_PLAIN, "searched", "%zu timed, %zu pruned, %zu wrong or failed%s",
                      counts.timed, counts.pruned, counts.faulty,
                      log->cut_short ? "; its share of the budget ran out" : "");
}

static struct vb_phrase show_speed(const struct vb_trial *trial, double ns) {
    struct vb_phrase speed = vb_phrase("%s", vb_show_time(ns).text);
    if (trial->work > 0)
        VB_EXTEND(speed.text, ", %s",
                  vb_show_si(trial->work / ns * VB_SECOND, vb_phrase("%s/s", trial->unit).text).text);
    return speed;
}

// Shows the first few trials that have this status.
static void add_rejected(struct vb_document *document, const struct vb_tuning_log *log, enum vb_status status,
                         const char *label) {
    size_t count = 0, most = status == VB_SKIPPED ? 1 : FAULTS_SHOWN;
    for (size_t i = 0; i < log->trials.count; i++) {
        const struct vb_trial *trial = &log->trials.list[i];
        if (trial->status != status)
            continue;
        if (count < most)
            vb_document_field(document, status == VB_SKIPPED ? VB_PLAIN : VB_YELLOW, count ? NULL : label,
                              "%s: %s", vb_trial_show(trial).text, vb_text_string(&trial->reason));
        count++;
    }
    if (count > most)
        vb_document_field(document, VB_PLAIN, NULL, "and %zu more, which --format csv lists", count - most);
}

static void add_fastest(struct vb_document *document, const struct vb_tuning_log *log) {
    size_t numbers[FASTEST_SHOWN], count = vb_fastest_trials(log, numbers, FASTEST_SHOWN);
    for (size_t i = 0; i < count; i++) {
        const struct vb_trial *trial = &log->trials.list[numbers[i] - 1];
        vb_document_field(document, VB_PLAIN, i ? NULL : "fastest", "%s: %s", vb_trial_show(trial).text,
                          show_speed(trial, trial->ns).text);
    }
}

static void add_pairs(struct vb_document *document, const struct vb_tuning_log *log) {
    const struct vb_trial *baseline = &log->trials.list[log->baseline - 1];
    const struct vb_trial *finalist = &log->trials.list[log->finalist - 1];
    if (log->pairs.verdict == VB_FASTER)
        vb_document_field(document, VB_PLAIN, "confirmed", "%s in pairs: %.2f times as fast as %s",
                          show_speed(finalist, log->pairs.new_ns).text, 1 / log->pairs.ratio,
                          vb_trial_show(baseline).text);
    else if (log->pairs.verdict == VB_INCOMPARABLE)
        vb_document_field(document, VB_YELLOW, "in doubt", "the winner is not confirmed in pairs: %s",
                          log->pairs.reason);
    else
        vb_document_field(document, VB_PLAIN, "unchanged",
                          "%s was not clearly faster than the reference when measured again",
                          vb_trial_show(finalist).text);
}

static void add_winner(struct vb_document *document, const struct vb_tuning_log *log) {
    const struct vb_trial *winner = &log->trials.list[log->winner - 1];
    if (winner->reason.length)
        vb_document_field(document, VB_YELLOW, "in doubt", "%s", vb_text_string(&winner->reason));
    vb_document_field(document, VB_BOLD, "winner", "%s (%s)", vb_trial_show(winner).text,
                      vb_status_names[winner->status]);
    if (log->flags.length)
        vb_document_line(document, "  flags      %s", vb_text_string(&log->flags));
}

void vb_view_shader_tuning(struct vb_document *document, const struct vb_tuning_log *log) {
    vb_document_paragraph(document, VB_PLAIN, "%s", log->id);
    struct vb_phrase space =
        vb_phrase("%" PRIu64 " candidate%s", log->admitted, log->admitted == 1 ? "" : "s");
    if (log->admitted < log->combinations)
        VB_EXTEND(space.text, ", of %" PRIu64 " combinations", log->combinations);
    vb_document_field(document, VB_PLAIN, "space", "%s", space.text);
    vb_view_tuning_counts(document, log);
    add_rejected(document, log, VB_SKIPPED, "pruned");
    add_rejected(document, log, VB_WRONG, "wrong");
    add_rejected(document, log, VB_FAILED, "failed");
    add_fastest(document, log);
    if (log->finalist)
        add_pairs(document, log);
    if (log->winner)
        add_winner(document, log);
}
