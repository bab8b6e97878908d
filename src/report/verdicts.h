// Writes comparisons in the format that a user chose.
#pragma once

#include "compare/comparison.h"
#include "report/page.h"

// The table is for a terminal, and the Markdown is cut to fit one comment on a pull request.
enum vb_verdict_format { VB_VERDICTS_TABLE, VB_VERDICTS_MARKDOWN, VB_VERDICTS_JSON };

// The names of the formats, in that order and ending in NULL.
extern const char *const vb_verdict_formats[];

// There are several comparisons where a folder holds several devices.
void vb_report_verdicts(struct vb_page *page, enum vb_verdict_format format,
                        const struct vb_comparison *comparisons, size_t count);
