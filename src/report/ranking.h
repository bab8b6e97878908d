// The ranking of a user's variants, as people read it.
#pragma once

#include "report/verdicts_parts.h"

struct vb_standings {
    struct vb_comparison ranking; // empty if the result has none
    size_t pairs;
};

// Reasons that the cases or the warning give anyway are cut short. False if memory ran out. Free `ranking`
// either way.
bool vb_standings_load(struct vb_standings *standings, const struct vb_result *result);

// As vb_verdict_cells, with "baseline" and "not ranked" for verdicts.
struct vb_verdict_cells vb_standing_cells(const struct vb_standings *standings, size_t index);

// How to read the ratios.
struct vb_sentence vb_standings_legend(const struct vb_standings *standings);

// Empty unless the verdicts rest on fewer pairs than a full run takes.
struct vb_sentence vb_standings_warning(const struct vb_standings *standings);

// Adds nothing if the result has no ranking.
void vb_report_ranking(struct vb_page *page, const struct vb_result *result);
