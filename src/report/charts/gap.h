// What a chart could not draw, and why.
#pragma once

#include "base/text.h"
#include "result/result.h"

// Zero is empty.
struct vb_chart_gap {
    size_t count;
    char first[700]; // a case and its reason
};

void vb_gap_add(struct vb_chart_gap *gap, const char *format, ...) VB_PRINTF(2, 3);

// The metric's figure, or the primary one's if `metric` is NULL. If it cannot be drawn it is zeroed, and the
// gap has the reason.
struct vb_figure vb_gap_figure(struct vb_chart_gap *gap, const struct vb_record *record, const char *metric);

// The same for the case's rate.
double vb_gap_rate(struct vb_chart_gap *gap, const struct vb_record *record);

// The first measured case that matches. Otherwise NULL, and the gap has the reason.
const struct vb_record *vb_gap_case(struct vb_chart_gap *gap, const struct vb_result *result,
                                    const char *pattern);

// Appends a sentence, unless the gap is empty. `device` may be NULL.
void vb_gap_say(const struct vb_chart_gap *gap, const char *device, struct vb_text *out);
