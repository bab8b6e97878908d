// A result as people read it in a terminal. The three parts are printed in this order.
#pragma once

#include "report/terminal.h"
#include "result/result.h"

// The device, the driver and the manner of the run. It needs only the result's header.
void vb_report_banner(struct vb_page *page, const struct vb_result *result);

// A table for each family, of the cases that have figures.
void vb_report_tables(struct vb_page *page, const struct vb_result *result);

// Skips by reason, what went wrong, the headline figures, the findings and the totals.
void vb_report_summary(struct vb_page *page, const struct vb_result *result);

// "0.4%", or "-" for a figure from a single round.
struct vb_word vb_show_spread(struct vb_figure figure);

// "drifting", "host clock", both, or "".
const char *vb_show_caveats(struct vb_figure figure);

struct vb_word vb_show_rate(const struct vb_record *record);

// "87%", or "-" for 0.
struct vb_word vb_show_share(double share);

// Its median; of the primary metric if `name` is NULL.
struct vb_word vb_show_metric(const struct vb_record *record, const char *name);

// The id's axes as words: "type=f32 n=4Mi", or without `names` "f32 4Mi".
void vb_show_axes(const char *id, bool names, char *out, size_t size);
