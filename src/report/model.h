// What a report shows: for each device, one run in full and a line of history for every run.
#pragma once

#include "result/collection.h"

enum { VB_MAX_HEADLINES = 24 };

// From the least fit to stand for its device to the most.
enum vb_run_kind { VB_RUN_INTERRUPTED, VB_RUN_FILTERED, VB_RUN_QUICK, VB_RUN_COLD, VB_RUN_FULL };

struct vb_report_model_run {
    char started[32], driver[160];
    bool driver_changed;    // since the run before
    size_t regressions;     // by the rules of `compare`, against the last full run, or else the run before
    char worst[VB_ID_SIZE]; // the worst of them
    // By index in vb_headlines. Always of the case that gives that headline in the shown run, so that a line
    // is the same work throughout; 0 where this run has no figure for it.
    double rates[VB_MAX_HEADLINES], spreads[VB_MAX_HEADLINES];
};

struct vb_report_model_device {
    char label[256];        // its name, with whatever tells it from the other devices
    struct vb_result shown; // its newest full run, or the nearest to that; without bulky details
    enum vb_run_kind kind;  // of that run
    bool software;
    size_t shown_index;                  // its place in the history
    struct vb_report_model_run *history; // oldest first
    size_t history_count;
};

// Zero is empty.
struct vb_report_model {
    struct vb_report_model_device *devices; // hardware first
    size_t count;
};

bool vb_report_model_build(struct vb_report_model *model, const struct vb_collection *collection,
                           struct vb_error *error);
void vb_report_model_free(struct vb_report_model *model);
