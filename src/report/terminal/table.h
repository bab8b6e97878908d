// Tables on a terminal. The cells are kept until the table ends, because the widths depend on all of them.
#pragma once

#include "report/document/document.h"

void vb_terminal_table_add(struct vb_document *document, const struct vb_cell *cell);

// Prints the table, and frees the cells.
void vb_terminal_table_end(struct vb_document *document);
