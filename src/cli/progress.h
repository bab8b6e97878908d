// Progress on standard error: a bar on a terminal, and elsewhere a line for each family or stage.
#pragma once

#include "runner/schedule/run.h"

// Zero it to start.
struct vb_progress_view {
    char announced[VB_ID_SIZE];
    double drawn_at;
};

// Serves as vb_run.progress, with a view as its context.
void vb_progress_show(void *context, const struct vb_progress *progress);

// Removes the bar.
void vb_progress_clear(const struct vb_progress_view *view);
