// Reads from a case's id where it belongs on a chart that a kernel declares: its variant and its place.
#pragma once

#include "result/result.h"

// The name of one line, or of one group of bars.
struct vb_chart_variant {
    char text[VB_ID_SIZE];
};

// Returns the case's values on the axes in the chart's `by`, such as "lookback f32" or "q4 vectors=8".
struct vb_chart_variant vb_chart_variant_of(const struct vb_sweep_chart *sweep,
                                            const struct vb_record *record);

// Finds the case's place along the x axis. Returns false if the chart has no place for it.
bool vb_chart_place(const struct vb_sweep_chart *sweep, const struct vb_record *record, uint64_t *x);
