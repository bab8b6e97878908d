// Appends text from a result file so that it stays text in the output. A character that vb_text_add_printable
// refuses becomes "?".
#pragma once

#include "base/text.h"

// Escapes an element's content or a quoted attribute, in HTML or SVG.
void vb_add_xml(struct vb_text *out, const char *text);

// Escapes running text or a table's cell, so that it makes no emphasis, link, HTML, mention or new column.
void vb_add_markdown(struct vb_text *out, const char *text);

// Appends one whole quoted field, which a spreadsheet will not take for a formula.
void vb_add_csv(struct vb_text *out, const char *text);
