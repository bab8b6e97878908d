// Figures and case ids as short words, for any view. A figure that is missing is "-".
#pragma once

#include "result/result.h"

// Returns a percentage such as "0.4%". A figure from a single round has no spread.
struct vb_word vb_show_spread(struct vb_figure figure);

// Returns "drifting", "host clock", both, or "".
const char *vb_show_caveats(struct vb_figure figure);

struct vb_word vb_show_rate(const struct vb_record *record);

// Returns a percentage such as "87%".
struct vb_word vb_show_share(double share);

// Returns the metric's median. If `name` is NULL, that is the primary metric.
struct vb_word vb_show_metric(const struct vb_record *record, const char *name);

enum { VB_SHOWN_AXES = 16 };

// The axes of an id, with large numbers shortened: "n" and "4Mi".
struct vb_axis_words {
    struct vb_word names[VB_SHOWN_AXES], values[VB_SHOWN_AXES];
    size_t count;
};

struct vb_axis_words vb_axis_words_parse(const char *id);

struct vb_case_words {
    char text[2 * VB_ID_SIZE];
};

// Returns the id in words, such as "reduce/shuffle type=f32 n=4Mi".
struct vb_case_words vb_show_case(const struct vb_record *record);

// How steady the primary figures of a run are.
struct vb_run_noise {
    size_t cases;  // that have two rounds or more, and so have a spread
    double median; // of their spreads
    size_t noisy, drifting, by_host;
};

// Returns false if memory ran out.
bool vb_run_noise_measure(struct vb_run_noise *noise, const struct vb_result *result);
