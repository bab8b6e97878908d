// Collects the figures that a chart could not draw, and the reason for the first of them.
#pragma once

#include "base/text.h"
#include "result/result.h"

// A zeroed struct has nothing missing.
struct vb_chart_gap {
    size_t count;
    char first[700]; // a case and its reason
};

// Counts a missing figure, and keeps the text if it is the first.
void vb_gap_add(struct vb_chart_gap *gap, const char *format, ...) VB_PRINTF(2, 3);

// Returns the figure of a metric, or of the primary one if `metric` is NULL. If that cannot be drawn, it adds
// the reason to the gap and returns a zeroed figure.
struct vb_figure vb_gap_figure(struct vb_chart_gap *gap, const struct vb_record *record, const char *metric);

// Does the same for the case's rate.
double vb_gap_rate(struct vb_chart_gap *gap, const struct vb_record *record);

// Returns the first measured case that the pattern selects, or adds a reason and returns NULL.
const struct vb_record *vb_gap_case(struct vb_chart_gap *gap, const struct vb_result *result,
                                    const char *pattern);

// Appends a sentence, unless the gap is empty. `device` may be NULL.
void vb_gap_describe(const struct vb_chart_gap *gap, const char *device, struct vb_text *out);
