// Writing a finding: a figure and a few plain sentences that answer a question from the cases of one run.
// Every `selector` here is one that vb_id_selects takes.
#pragma once

#include "base/text.h"
#include "result/result.h"

// A draft becomes a finding unless the run had none of the cases that it looked for. If it has no text by
// then, the finding says "Not measured", and gives the gap as the reason.
struct vb_finding_draft {
    const struct vb_result *result;
    struct vb_text text;
    double value;
    char unit[16];               // empty while there is no value
    struct vb_string_list cases; // the ids that it rests on
    bool by_host;                // the host's clock stood in for the device's in one of them
    char gap[700];               // why the first case that was wanted has no figures
    bool in_run;                 // some case that was wanted was in the run
    size_t variant;              // from its question
};

// Each family has a table of these, which ends with a zeroed row.
struct vb_question {
    const char *id; // "name" or "name/detail"
    void (*answer)(struct vb_finding_draft *finding);
    size_t variant; // tells apart the questions that share a function
};

extern const struct vb_question vb_startup_questions[], vb_pipeline_questions[], vb_dispatch_questions[],
    vb_offload_questions[], vb_subgroup_questions[], vb_atomic_questions[], vb_scaling_questions[],
    vb_memory_questions[];

// Returns the next measured case that is selected, or the first one if `previous` is NULL. It does not cite
// the case. If none at all is measured, the gap says why.
const struct vb_record *vb_finding_next(struct vb_finding_draft *finding, const char *selector,
                                        const struct vb_record *previous);

// Returns the first such case for a selector that is given as a format, and cites it.
const struct vb_record *vb_finding_case(struct vb_finding_draft *finding, const char *format, ...)
    VB_PRINTF(2, 3);

void vb_finding_cite(struct vb_finding_draft *finding, const struct vb_record *record);

// Cites the case, and returns the figure of a metric, or of the primary one if `name` is NULL. If the figure
// has no rounds, the gap says why. `record` may be NULL.
struct vb_figure vb_finding_figure(struct vb_finding_draft *finding, const struct vb_record *record,
                                   const char *name);

#define vb_finding_write(finding, ...) vb_text_add(&(finding)->text, __VA_ARGS__)

// Sets the gap, unless there is one already.
void vb_finding_gap(struct vb_finding_draft *finding, const char *format, ...) VB_PRINTF(2, 3);

// A value that is not finite is not kept.
void vb_finding_value(struct vb_finding_draft *finding, double value, const char *unit);

// Returns whether two figures are further apart than their interquartile ranges together, and by over 3 %.
// The noise of a figure from one round is unknown, so such a figure must differ by a factor of 2.
bool vb_figures_differ(struct vb_figure a, struct vb_figure b);

static inline bool vb_figure_is_less(struct vb_figure a, struct vb_figure b) {
    return a.median < b.median && vb_figures_differ(a, b);
}

// Says how `time` stands to `base`: "12% longer", "3.4 times as long", "40% shorter", or "the same, within
// the noise".
struct vb_word vb_show_change(struct vb_figure time, struct vb_figure base);

// Shows a time with half its spread, as "12.3 ms (+-2%)". A figure from one round has no spread.
struct vb_word vb_show_figure(struct vb_figure time);
