// Comparisons as a table for the terminal, Markdown for a pull request, or JSON.
#pragma once

#include "compare/comparison.h"
#include "report/terminal.h"

enum vb_verdict_format { VB_VERDICTS_TABLE, VB_VERDICTS_MARKDOWN, VB_VERDICTS_JSON };

// In that order, ending in NULL.
extern const char *const vb_verdict_formats[];

// There are several where a folder holds several devices.
void vb_report_verdicts(struct vb_page *page, enum vb_verdict_format format,
                        const struct vb_comparison *comparisons, size_t count);
