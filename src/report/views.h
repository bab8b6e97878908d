// The views. Each is written once, and any back end can render it.
#pragma once

#include "compare/comparison.h"
#include "report/document/document.h"
#include "report/model.h"

// Adds a run's device, driver and sampling. It needs only the header, so a live run can print it at the
// start.
void vb_view_run_header(struct vb_document *document, const struct vb_result *result);

// Adds the rest of a run: the cases, what was skipped or went wrong, the headline figures, the findings, any
// ranking, and the totals.
void vb_view_run_results(struct vb_document *document, const struct vb_result *result);

// Writes both as a whole document, as `show` does.
void vb_view_run(struct vb_document *document, const struct vb_result *result);

// The summary fits a screen of this size, with a line to spare for the file that the run was saved to.
enum { VB_SUMMARY_LINES = 50, VB_SUMMARY_COLUMNS = 80 };

// Writes the summary of any run: the device, the main figures and their costs, and a warning for whatever is
// off.
void vb_view_summary(struct vb_document *document, const struct vb_result *result);

// Adds what a run on a terminal ends with: a line for each question that the findings answer, and the
// summary.
void vb_view_run_ending(struct vb_document *document, const struct vb_result *result);

// Adds the ranking of a user's variants, if the result has one. `device` goes into the heading, and may be
// NULL.
void vb_view_ranking(struct vb_document *document, const struct vb_result *result, const char *device);

// The table is for a terminal, and the Markdown is cut to fit one comment on a pull request.
enum vb_verdict_format {
    VB_VERDICTS_TABLE,
    VB_VERDICTS_MARKDOWN,
    VB_VERDICTS_JSON,
    VB_VERDICTS_CSV,
    VB_VERDICTS_HTML
};

// The names of the formats, in that order and ending in NULL.
extern const char *const vb_verdict_formats[];

// Writes the verdicts of `compare` or `ab`, for each device. Only HTML has a cover. The document must be
// empty. The table uses its back end, and the other formats ignore that.
void vb_report_verdicts(struct vb_document *document, enum vb_verdict_format format,
                        const struct vb_comparison *comparisons, size_t count);

// Writes the whole document of `report`, with the model's devices side by side.
void vb_view_overview(struct vb_document *document, const struct vb_report_model *model);
