// Comparing two cases that differ on one axis only. A timed case is one with both a time and work.
#pragma once

#include "findings/finding.h"

struct vb_case_pair {
    const struct vb_record *base, *other; // both NULL if there is no such pair
    struct vb_figure base_time, other_time;
};

// Of the timed cases that match, the one with the most work, which is cited. Otherwise NULL, with a gap.
const struct vb_record *vb_finding_largest(struct vb_finding_draft *finding, const char *selector);

// The same, but a case whose counterpart is timed comes before any other.
const struct vb_record *vb_finding_base(struct vb_finding_draft *finding, const char *selector,
                                        const char *axis, const char *value);

// The timed case that is `base` with `value` on `axis`, which is cited. Otherwise NULL, with a gap.
const struct vb_record *vb_finding_counterpart(struct vb_finding_draft *finding, const struct vb_record *base,
                                               const char *axis, const char *value);

// The largest case that matches and has such a counterpart, and that counterpart.
struct vb_case_pair vb_finding_pair(struct vb_finding_draft *finding, const char *selector, const char *axis,
                                    const char *value);

// By how many percent the other takes longer than the base.
double vb_case_pair_excess(const struct vb_case_pair *pair);

// Of a timed case: its time over its work.
struct vb_figure vb_time_per_step(const struct vb_record *record);
