// The `ab` command compares two live sides, each with its own environment or device, in paired samples.
#pragma once

#include "compare/comparison.h"
#include "runner/schedule/run.h"

// Set the fields down to `context`, and zero the rest. Of a side, set its settings and its client, whose
// worker must be a process.
struct vb_ab {
    struct vb_run sides[2];
    struct vb_sampling sampling; // `samples` is the pairs in a round; at most VB_MAX_PAIRS in all
    double threshold;
    void (*progress)(void *context, const struct vb_progress *progress); // may be NULL
    void *context;

    size_t faults;        // cases that were wrong or failed on a side
    struct vb_text notes; // lines for the user
};

// Opens both devices, and fills the headers of the sides' results. An error names the side.
bool vb_ab_open(struct vb_ab *ab, struct vb_error *error);

// Fills an empty comparison but for its names, sorted. A case that is wrong or fails does not make this fail.
// If it fails once sampling has begun, the cases that were not finished are there as inconclusive.
bool vb_ab_compare(struct vb_ab *ab, const struct vb_cases *cases, struct vb_comparison *comparison,
                   struct vb_error *error);

void vb_ab_free(struct vb_ab *ab);
