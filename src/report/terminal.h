// Text for a terminal of 100 columns.
#pragma once

#include "base/text.h"

enum { VB_COLUMNS = 100 };

enum vb_style { VB_PLAIN, VB_BOLD, VB_DIM, VB_RED, VB_YELLOW };

struct vb_page {
    struct vb_text text;
    bool colour;
};

// In characters, which for the text that we print are columns.
size_t vb_text_width(const char *text);

// Adds text that may come from a file or a driver. What vb_text_add_printable refuses becomes "?".
void vb_page_add(struct vb_page *page, enum vb_style style, const char *format, ...) VB_PRINTF(3, 4);
void vb_page_pad(struct vb_page *page, size_t spaces);
void vb_page_newline(struct vb_page *page);

// Adds whole lines: `label`, then the text wrapped in the columns from `indent` on.
void vb_page_paragraph(struct vb_page *page, enum vb_style style, const char *label, size_t indent,
                       const char *format, ...) VB_PRINTF(5, 6);
