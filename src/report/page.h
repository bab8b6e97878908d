// Styled and wrapped text for a terminal of 100 columns.
#pragma once

#include "base/text.h"

enum { VB_COLUMNS = 100 };

enum vb_style { VB_PLAIN, VB_BOLD, VB_DIM, VB_RED, VB_YELLOW };

// Zero is an empty page without colour. The caller frees the text.
struct vb_page {
    struct vb_text text;
    bool colour;
};

// Returns the number of characters, which is the number of columns for the text that vkbench prints.
size_t vb_text_width(const char *text);

// Adds text that may come from a file or a driver. What vb_text_add_printable refuses becomes "?".
void vb_page_add(struct vb_page *page, enum vb_style style, const char *format, ...) VB_PRINTF(3, 4);
void vb_page_pad(struct vb_page *page, size_t spaces);

// Ends the line, without any spaces that it ended in.
void vb_page_newline(struct vb_page *page);

// Finishes a line that holds `used` columns so far, with text that is wrapped from column `indent` on.
void vb_page_wrap(struct vb_page *page, enum vb_style style, size_t used, size_t indent, const char *text);

// Adds whole lines: `label`, and then the text, wrapped from column `indent` on.
void vb_page_paragraph(struct vb_page *page, enum vb_style style, const char *label, size_t indent,
                       const char *format, ...) VB_PRINTF(5, 6);
