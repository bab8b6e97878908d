// The cases of `vkbench summary`, which are chosen for the device.
#pragma once

#include "runner/schedule/run.h"
#include "runner/selection/select.h"

// Gives the sampling the summary's defaults, which are shorter than those of a full run.
void vb_summary_set_sampling(struct vb_sampling *sampling);

// Appends the cases of a sweep, from the smallest to the largest.
bool vb_sweep_expand(struct vb_cases *cases, const struct vb_bench *bench, const struct vb_sweep *sweep,
                     struct vb_error *error);

// Finds the largest case of the sweep that the run's open device does quickly. The case counts as asked
// for, because a second look at its time could only lose it to a slow spell.
bool vb_sweep_choose(struct vb_case *chosen, struct vb_run *run, const struct vb_bench *bench,
                     const struct vb_sweep *sweep, struct vb_error *error);

// Fills a zeroed set with the largest case of each sweep that the run's open device does quickly, and with
// what their ceilings need. Its filters are their ids, and they count as asked for too.
bool vb_summary_select(struct vb_case_set *set, struct vb_run *run, struct vb_error *error);
