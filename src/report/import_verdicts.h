// Reads the JSON that vb_export_verdicts writes, so that it can be shown again.
#pragma once

#include "compare/comparison.h"

struct json_t;

// Zero is empty.
struct vb_comparisons {
    struct vb_comparison *list;
    size_t count;
};

// Returns whether the document is meant to hold verdicts, and not a result.
bool vb_verdicts_recognise(const struct json_t *root);

// Fills an empty list. Free it even if this fails.
bool vb_import_verdicts(struct vb_comparisons *comparisons, struct json_t *root, struct vb_error *error);

void vb_comparisons_free(struct vb_comparisons *comparisons);
