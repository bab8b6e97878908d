// What running a kernel costs: creating its pipeline, dispatching it and executing it. Every view takes the
// names and the figures from here, so that a name means the same in all of them.
#pragma once

#include "report/figures.h"

enum vb_cost {
    VB_COST_PIPELINE,
    VB_COST_FIRST_DISPATCH,
    VB_COST_DISPATCH,
    VB_COST_ROUND_TRIP,
    VB_COST_EXECUTION,
    VB_COST_COUNT,
};

struct vb_cost_kind {
    const char *name, *title; // the same words, without and with a capital
    const char *metric;       // the metric that gives the figure
    const char *added;        // a metric that is added to that one, or NULL
};

extern const struct vb_cost_kind vb_costs[VB_COST_COUNT];

// The sentences that explain the costs wherever they are shown together.
#define VB_COSTS_LEGEND                                                                                      \
    "Pipeline is creating it with cold caches. First dispatch is the first submit, to completion, in which " \
    "some drivers compile. Dispatch is the host's time to record and submit. Round trip is one later "       \
    "submit, to completion. Execution is the device's time for one iteration of a batch. It can exceed a "   \
    "round trip, because the two are timed apart: a batch has barriers between its iterations and keeps "    \
    "the device under load, and each figure has its own noise."

// Whether the case is a kernel. A benchmark that the host times has other metrics, even if one of them has
// the same name.
bool vb_record_has_costs(const struct vb_record *record);

// Returns the figure, which has no rounds if the case lacks it. The spread of a sum is unknown, and is 0.
struct vb_figure vb_cost_figure(const struct vb_record *record, enum vb_cost cost);
struct vb_cell vb_cell_cost(const struct vb_record *record, enum vb_cost cost);
