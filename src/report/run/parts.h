// The parts of the view of a run. Each adds nothing if the run has nothing for it.
#pragma once

#include "report/figures.h"
#include "report/views.h"

// Adds a table for each kernel, with the cases that have figures.
void vb_view_run_cases(struct vb_document *document, const struct vb_result *result);

// Lists the cases that have no figures, with the reasons.
void vb_view_run_gaps(struct vb_document *document, const struct vb_result *result);

// Returns a case's status, with the reason or the note that goes with it.
struct vb_cell vb_cell_status(const struct vb_record *record);

// Returns how a run was sampled, such as "12 x 5 a case, with cold data caches", or "" if it took no samples.
struct vb_phrase vb_show_sampling(const struct vb_sampling *sampling);

// Returns the spread, which is marked if the figure is noisy or drifting.
struct vb_cell vb_cell_spread(struct vb_figure figure);
