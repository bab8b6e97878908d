// What the findings about scaling share. A sweep is one fixed job on more and more workgroups.
#pragma once

#include "findings/finding.h"

enum { VB_MAX_SWEEP_POINTS = 64 };

struct vb_sweep_point {
    const struct vb_record *record;
    double groups;
    struct vb_figure time;
};

struct vb_sweep {
    uint64_t n;
    struct vb_sweep_point points[VB_MAX_SWEEP_POINTS]; // by their number of workgroups
    size_t count;
    size_t best;   // the fastest
    size_t enough; // the first that is as fast, within the noise
    size_t hurt;   // the first after the best from which all are slower; `count` if there is none
};

// Returns how many workgroups the case really ran on. A small job has fewer than its id allows.
double vb_scaling_groups(const struct vb_record *record);

// Moves to the next larger job that was measured, and returns false if there is none. Start with a zeroed
// sweep.
bool vb_sweep_next(struct vb_sweep *sweep, struct vb_finding_draft *finding, const char *selector);

// Cites the sweep's cases. If it has too few to compare, this returns false, and the gap says why.
bool vb_sweep_cite(const struct vb_sweep *sweep, struct vb_finding_draft *finding, const char *selector);

// Says what more workgroups gain, where they stop helping and where they start to hurt. Counts are related
// to `in_flight`, unless that is 0.
void vb_sweep_describe(const struct vb_sweep *sweep, struct vb_finding_draft *finding, const char *job,
                       double in_flight);

// Gives "1 workgroup" or "64 workgroups".
struct vb_word vb_show_workgroups(double count);
