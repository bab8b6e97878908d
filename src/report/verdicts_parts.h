// What the forms of a comparison share.
#pragma once

#include "report/verdicts.h"

#include <jansson.h>

void vb_verdicts_table(struct vb_page *page, const struct vb_comparison *comparison);
void vb_verdicts_markdown(struct vb_text *out, const struct vb_comparison *comparisons, size_t count);
void vb_verdicts_json(struct vb_text *out, const struct vb_comparison *comparisons, size_t count);

// "Old" and "New", or "A" and "B".
const char *vb_side_name(const struct vb_comparison *comparison, bool second);

// "1.052", or "-" for 0.
struct vb_word vb_show_ratio(double ratio);

// A case's row. A figure that is missing is "-".
struct vb_verdict_cells {
    struct vb_word verdict, ratio, interval, old, new, spread;
};

struct vb_verdict_cells vb_verdict_cells(const struct vb_judgement *judgement);

struct vb_sentence {
    char text[320];
};

// "2 slower, 371 same"
struct vb_sentence vb_show_tally(const struct vb_tally *tally);

// "2 regressions: 2 slower, 371 same."
struct vb_sentence vb_show_outcome(const struct vb_comparison *comparison);

// "2 devices compared, 3 regressions in all."
struct vb_sentence vb_show_total(const struct vb_comparison *comparisons, size_t count);

// How to read the ratios.
struct vb_sentence vb_show_legend(const struct vb_comparison *comparison);

// A reason that several inconclusive cases share is given once, and not in each row. This is an object that
// holds the number of cases for each such reason.
json_t *vb_shared_reasons(const struct vb_comparison *comparison);

// The reason to give in the case's own row, or "".
const char *vb_own_reason(const struct vb_judgement *judgement, const json_t *shared);

// The lines, as an array of strings.
json_t *vb_lines_split(const struct vb_text *lines);
