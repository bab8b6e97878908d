// Comparing two cases that differ on one axis only. A timed case is one with both a time and work.
#pragma once

#include "findings/finding.h"

struct vb_case_pair {
    const struct vb_record *base, *other; // both NULL if there is no such pair
    struct vb_word base_time, other_time; // as vb_show_figure shows them
    struct vb_word change;                // from the base to the other, as vb_show_change shows it
};

// Returns the timed case with the most work, and cites it. If there is none, the gap says why.
const struct vb_record *vb_finding_largest(struct vb_finding_draft *finding, const char *selector);

// Does the same, but prefers a case whose counterpart is timed.
const struct vb_record *vb_finding_base(struct vb_finding_draft *finding, const char *selector,
                                        const char *axis, const char *value);

// The counterpart of `base` differs from it only by having `value` on `axis`. This cites it if it is timed.
const struct vb_record *vb_finding_counterpart(struct vb_finding_draft *finding, const struct vb_record *base,
                                               const char *axis, const char *value);

// Returns the largest case that has such a counterpart, together with it. Unless the finding has an answer
// already, this gives it one, and as its value the percentage by which the counterpart takes longer.
struct vb_case_pair vb_finding_pair(struct vb_finding_draft *finding, const char *selector, const char *axis,
                                    const char *value);

// Returns the time of a timed case, divided by its work.
struct vb_figure vb_time_per_step(const struct vb_record *record);
