// The view of a ranking of a user's variants.
#pragma once

#include "report/document/document.h"
#include "result/result.h"

// Adds nothing if the result has no ranking. `device` goes into the heading, and may be NULL.
void vb_view_ranking(struct vb_document *document, const struct vb_result *result, const char *device);
