// Writing a finding: a short answer to a question, with a figure and the details, from the cases of one run.
// Every `selector` here is one that vb_id_selects takes.
#pragma once

#include "findings/order.h"

// A draft becomes a finding unless the run had none of the cases that it looked for. If it has no text by
// then, the finding says "Not measured", and gives the gap as the reason.
struct vb_finding_draft {
    const struct vb_result *result;
    char answer[160];    // empty while there is none
    bool undecided;      // the figures are too noisy to tell
    struct vb_text text; // the details, with the numbers
    double value;
    char unit[16];               // empty while there is no value
    struct vb_string_list cases; // the ids that it rests on
    bool by_host;                // the host's clock stood in for the device's in one of them
    char gap[700];               // why the first case that was wanted has no figures
    bool in_run;                 // some case that was wanted was in the run
    size_t variant;              // from its question
};

// Each file of findings has a table of these, which ends with a zeroed row. findings.c lists the tables.
struct vb_question {
    const char *id;    // "name" or "name/detail"
    const char *words; // the question, in up to VB_QUESTION_WIDTH columns
    void (*answer)(struct vb_finding_draft *finding);
    size_t variant;    // tells apart the questions that share a function
    const char *title; // says what the value is, where devices stand side by side; NULL for the question
};

// A working set of this many bytes is beyond the caches of any device.
#define VB_BEYOND_CACHES (512 * VB_MIB)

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

// Sets the answer, which is one sentence of up to VB_ANSWER_WIDTH columns. A later answer replaces it.
#define vb_finding_answer(finding, ...) VB_FORMAT((finding)->answer, __VA_ARGS__)

// Makes the finding undecided, and answers "Too noisy to tell."
void vb_finding_too_noisy(struct vb_finding_draft *finding);

// Does the same if the figure, which the answer quotes, has a noise of +-50 % or more.
void vb_finding_doubt_if_vague(struct vb_finding_draft *finding, struct vb_figure figure);

// The next three answer "Too noisy to tell." where that is so. This one answers with a time and then `rest`.
void vb_finding_answer_time(struct vb_finding_draft *finding, struct vb_figure time, const char *rest);

// Answers how `time` stands to `base`, after a lead such as "The kernel takes".
void vb_finding_answer_change(struct vb_finding_draft *finding, const char *lead, struct vb_figure time,
                              struct vb_figure base);

// Answers whether something helps, from the times with it and without it.
void vb_finding_answer_saving(struct vb_finding_draft *finding, struct vb_figure with,
                              struct vb_figure without);
