// The sections of the overview, and the tables and cells that they share.
#pragma once

#include "report/figures.h"
#include "report/views.h"

// Up to this many devices are shown as columns, and more are shown as rows.
enum { VB_FEW_DEVICES = 4 };

void vb_overview_devices(struct vb_document *document, const struct vb_report_model *model);
void vb_overview_headlines(struct vb_document *document, const struct vb_report_model *model);
void vb_overview_runs(struct vb_document *document, const struct vb_report_model *model);
void vb_overview_cards(struct vb_document *document, const struct vb_report_model *model);
void vb_overview_findings(struct vb_document *document, const struct vb_report_model *model);
void vb_overview_energy(struct vb_document *document, const struct vb_report_model *model);
void vb_overview_cases(struct vb_document *document, const struct vb_report_model *model);

struct vb_cell vb_cell_device(const struct vb_report_model_device *device);

// Returns a cell such as "2026-01-31 12:00:00 UTC".
struct vb_cell vb_cell_started(const struct vb_report_model_run *run);

// Returns a cell such as "371 judged, 27 undecided, 2 broken".
struct vb_cell vb_cell_counts(const struct vb_assessment *assessment);

// The words in which a table gives an assessment's outcome.
struct vb_outcome_words {
    const char *changed, *slower, *not_slower;
};

// Returns a red cell with all that is amiss, a gap if too little was decided, or else `not_slower`.
struct vb_cell vb_cell_outcome(const struct vb_assessment *assessment, struct vb_outcome_words words);

// Returns a cell that has `word` in place of a figure, with `reason` as its note. That may be NULL.
struct vb_cell vb_cell_gap(const char *word, const char *reason);

// Returns a cell that says why a case has no figure. `record` is NULL if the run lacks the case.
struct vb_cell vb_cell_missing(const struct vb_record *record);

// Gives the cell half the spread, as "+-2%", and any caveats.
void vb_cell_set_noise(struct vb_cell *cell, struct vb_figure figure);

// A table of figures by devices, which is turned whichever way suits the number of devices.
struct vb_matrix {
    const char *label;
    const struct vb_column *figures; // their titles
    size_t figure_count;             // less than VB_MAX_COLUMNS
    bool long_notes;                 // the notes are whole sentences
    void *context;
    // The cell's strings need last only until the next call.
    struct vb_cell (*cell)(void *context, size_t figure, const struct vb_report_model_device *device);
};

void vb_overview_matrix(struct vb_document *document, const struct vb_report_model *model,
                        const struct vb_matrix *matrix);
