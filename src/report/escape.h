// Text from a result file stays text wherever it is put. What vb_text_add_printable refuses becomes "?".
#pragma once

#include "base/text.h"

// For an element's content or a quoted attribute, in HTML or SVG.
void vb_add_xml(struct vb_text *out, const char *text);

// For running text or a table's cell: no emphasis, link, HTML, mention or column break comes of it.
void vb_add_markdown(struct vb_text *out, const char *text);

// One whole field, which a spreadsheet will not take for a formula.
void vb_add_csv(struct vb_text *out, const char *text);
