// Figures and case ids as words and as cells, for any view. A figure that is missing shows as a dash.
#pragma once

#include "compare/comparison.h"
#include "report/document/document.h"

struct vb_cell vb_cell_text(const char *text);

// Returns a cell that shows `text` and is sorted by `value`, or a dash if the figure is not `known`.
struct vb_cell vb_cell_figure(bool known, const char *text, double value);

// In these, a figure of 0 is missing.
struct vb_cell vb_cell_time(double ns);
struct vb_cell vb_cell_share(double share);
struct vb_cell vb_cell_ratio(double ratio);
struct vb_cell vb_cell_interval(const struct vb_judgement *judgement);
struct vb_cell vb_cell_rate(const struct vb_record *record);
struct vb_cell vb_cell_watts(double watts);
struct vb_cell vb_cell_efficiency(const struct vb_record *record); // "12.3 GFLOP/J"

// Returns what --energy measured. As with its other figures, only a measured case has any.
struct vb_energy vb_record_energy(const struct vb_record *record);

// Returns the metric's median. If `name` is NULL, that is the primary metric.
struct vb_cell vb_cell_metric(const struct vb_record *record, const char *name);

enum vb_style vb_verdict_style(enum vb_verdict verdict);

// Returns a percentage such as "0.4%".
struct vb_phrase vb_show_spread(double spread);

// Returns "drifting", "host clock", both, or "".
const char *vb_show_caveats(struct vb_figure figure);

// Returns the numbers of cases with each status from `first` on, such as "3 skipped, 1 wrong", or "".
struct vb_phrase vb_show_statuses(const struct vb_result *result, enum vb_status first);

enum { VB_SHOWN_AXES = 16 };

// The axes of an id, with large numbers shortened: "n" and "4Mi".
struct vb_axis_words {
    struct vb_word names[VB_SHOWN_AXES], values[VB_SHOWN_AXES];
    size_t count;
};

struct vb_axis_words vb_axis_words_parse(const char *id);

// Returns the id in words, such as "reduce/shuffle type=f32 n=4Mi".
struct vb_phrase vb_show_case(const struct vb_record *record);

// How steady the primary figures of a run are.
struct vb_run_noise {
    size_t cases;  // that have two rounds or more, and so have a spread
    double median; // of their spreads
    size_t noisy, drifting, by_host;
};

// Running out of memory fails the document.
struct vb_run_noise vb_run_noise_measure(struct vb_document *document, const struct vb_result *result);
