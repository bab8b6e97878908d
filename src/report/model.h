// The data behind a report: for each device, one run in full and a line of history for every run.
#pragma once

#include "report/assessment.h"
#include "result/collection.h"

// These are in order, from the least fit to stand for a device to the most.
enum vb_run_kind {
    VB_RUN_INTERRUPTED,
    VB_RUN_FILTERED,
    VB_RUN_QUICK,
    VB_RUN_COLD,
    VB_RUN_PLACED,     // --memory-type chose where its buffers were
    VB_RUN_MAYBE_FULL, // its file is too old to record the filters, and nothing suggests that it had any
    VB_RUN_FULL,
};

struct vb_report_model_run {
    char started[32], driver[512];
    struct vb_phrase labels;
    enum vb_run_kind kind;
    const char *kind_name; // such as "full" or "quick"; it is a constant
    size_t entry;          // its index in the collection
    bool driver_changed;   // since the run before
    bool shown, has_energy;
    // It is judged by the rules of `compare`, against the last full run, or else the run before.
    struct vb_assessment assessment;
    size_t baseline, shared_cases; // that run's place in the history, and how many cases are in both
    bool other_conditions;         // that run had other caches, or another memory type
    // These are indexed as the shown run's headlines are. Each is of the case that gives that headline there,
    // so that a line in a chart is the same work throughout. It is 0 if this run has no figure for that case.
    double rates[VB_MAX_TRAITS], spreads[VB_MAX_TRAITS];
};

struct vb_report_model_device {
    char name[256];            // with whatever tells it from the other devices
    char label[400];           // the same, with its driver if several of those are side by side
    char model[512], card[16]; // as in the collection's entries
    // This is not another device, but an earlier driver of one that follows. Its history has only the runs of
    // that driver, which are in that device's history too.
    bool earlier_driver;
    bool side_by_side; // each of the device's drivers is shown
    bool software;
    enum vb_run_kind kind;   // of the shown run
    struct vb_result shown;  // its newest run of the fittest kind
    struct vb_result energy; // its newest run that measured energy, which is seldom a full one; may be empty
    size_t shown_index;      // that run's place in the history
    struct vb_report_model_run *history; // oldest first
    size_t history_count;                // at least 1
    struct vb_comparison latest;         // the verdicts on its newest run
};

// Zero is empty.
struct vb_report_model {
    struct vb_report_model_device *devices; // hardware first
    size_t count;
};

// Fills an empty model, with few runs in memory at a time. If the user named each file of a device, and those
// have from two to four drivers, the drivers are side by side as devices are. Free the model even if this
// fails.
bool vb_report_model_build(struct vb_report_model *model, struct vb_collection *collection,
                           struct vb_error *error);
void vb_report_model_free(struct vb_report_model *model);

// Whether the run has no case but those of a user's own shaders.
bool vb_is_user_shader_run(const struct vb_result *result);
