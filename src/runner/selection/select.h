// Selecting built-in cases with --filter, --set and --quick.
#pragma once

#include "runner/selection/assign.h"

struct vb_selection {
    struct vb_strings filters; // with none, every default case is selected
    struct vb_strings sets;
    bool quick;
};

// Applies the sets to the default cases, then the filters, then `quick`. A filter is a pattern for whole
// ids, a family, a kernel, or the full id of any valid case. Every filter must match something, and every
// value that is set must reach something; otherwise the error names the nearest valid one.
bool vb_select(const struct vb_selection *selection, struct vb_cases *cases, struct vb_error *error);
