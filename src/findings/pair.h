// Comparing two cases that differ on one axis only. A timed case is one with both a time and work.
#pragma once

#include "findings/finding.h"

struct vb_twins {
    const struct vb_record *base, *other; // both NULL if there is no such pair
    struct vb_figure base_time, other_time;
};

// Of the timed cases that match, the one with the most work, which is cited. Otherwise NULL, with a gap.
const struct vb_record *vb_finding_largest(struct vb_finding_draft *finding, const char *pattern);

// The same, but a case whose twin is timed comes before any other.
const struct vb_record *vb_finding_base(struct vb_finding_draft *finding, const char *pattern,
                                        const char *axis, const char *value);

// The timed case that is `base` with `value` on `axis`, which is cited. Otherwise NULL, with a gap.
const struct vb_record *vb_finding_twin(struct vb_finding_draft *finding, const struct vb_record *base,
                                        const char *axis, const char *value);

// The largest case that matches and has such a twin, and that twin.
struct vb_twins vb_finding_twins(struct vb_finding_draft *finding, const char *pattern, const char *axis,
                                 const char *value);

// By how many percent the other takes longer than the base.
double vb_twins_excess(const struct vb_twins *twins);

// Of a timed case: its time over its work.
struct vb_figure vb_time_per_step(const struct vb_record *record);
