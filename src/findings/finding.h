// Building a finding: a figure and a plain sentence, derived from the cases of one run.
#pragma once

#include "base/text.h"
#include "result/result.h"

struct vb_finding_draft {
    struct vb_result *result;
    char id[VB_ID_SIZE];
    struct vb_text text;
    double value;
    char unit[16];               // empty while there is no value
    struct vb_string_list cases; // the ids that it rests on
    bool by_host;                // whether the host's clock stood in for the device's in one of them
    char gap[700];               // why the first case that was wanted has no figures
    bool in_run;                 // whether any case that was wanted was in the run at all
};

// The id is "name" or "name/detail".
struct vb_finding_draft vb_finding_start(struct vb_result *result, const char *format, ...) VB_PRINTF(2, 3);

// The first measured case whose id matches the selector, which is cited. Otherwise NULL, and `gap` says why.
const struct vb_record *vb_finding_case(struct vb_finding_draft *finding, const char *format, ...)
    VB_PRINTF(2, 3);

// Walks the measured cases that match, from after `previous`, which is NULL to begin. It cites none. If
// none is measured, `gap` says why.
const struct vb_record *vb_finding_next(struct vb_finding_draft *finding, const char *selector,
                                        const struct vb_record *previous);
void vb_finding_cite(struct vb_finding_draft *finding, const struct vb_record *record);

// A metric of a case, or its primary one if `name` is NULL. If it has no rounds, `gap` says why. `record` may
// be NULL.
struct vb_figure vb_finding_figure(struct vb_finding_draft *finding, const struct vb_record *record,
                                   const char *name);

// Appends to the text.
void vb_finding_add_text(struct vb_finding_draft *finding, const char *format, ...) VB_PRINTF(2, 3);

// A value that is not finite is not kept.
void vb_finding_value(struct vb_finding_draft *finding, double value, const char *unit);

// Adds it to the result, unless the run had none of its cases. With no text, it gives its gap and no value.
void vb_finding_end(struct vb_finding_draft *finding);

// Whether two figures are further apart than their interquartile ranges together, and by over 3 %. The noise
// of a figure from one round is unknown, so it differs only by a factor of 2.
bool vb_figures_differ(struct vb_figure a, struct vb_figure b);

// How `time` stands to `base`: "12% longer", "3.4 times as long", "40% shorter", or "the same, within the
// noise".
struct vb_word vb_show_change(struct vb_figure time, struct vb_figure base);

// With its noise: "12.3 ms (+-2%)", which is half the spread. A figure from one round has none.
struct vb_word vb_show_figure(struct vb_figure time);
