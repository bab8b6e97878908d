// The view that `report` writes: every device of a report model, side by side.
#pragma once

#include "report/document/document.h"
#include "report/model.h"

// Writes a whole document, which depends on the model alone. Free the document afterwards.
void vb_view_overview(struct vb_document *document, const struct vb_report_model *model);
