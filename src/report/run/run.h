// The view of one run, as `show` and a live run print it.
#pragma once

#include "report/document/document.h"
#include "result/result.h"

// Adds the device, the driver and the manner of the run. It needs only the header, so a live run can print
// it before the first case.
void vb_view_run_header(struct vb_document *document, const struct vb_result *result);

// Adds the rest: the cases, what was skipped or went wrong, the headline figures, the findings, any ranking,
// and the totals.
void vb_view_run_results(struct vb_document *document, const struct vb_result *result);

// Writes both as a whole document.
void vb_view_run(struct vb_document *document, const struct vb_result *result);
