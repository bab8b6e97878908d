// The `ab` command compares two live sides, each with its own environment or device, in paired samples.
#pragma once

#include "compare/comparison.h"
#include "runner/schedule/run.h"

// Set `sides` and `budget_ns`, and zero the rest. Each side's worker must be a process. Side A's `progress`
// reports the paired rounds. The caller passes on the notes of both sides.
struct vb_ab {
    struct vb_run sides[2];
    double budget_ns; // for the extra rounds of undecided cases; with 0, their number is limited instead

    uint32_t rounds; // as the sides were configured
    size_t faults;   // cases that were wrong or failed on a side
};

// Opens both devices, and fills the headers of the sides' results. An error names the side.
bool vb_ab_open(struct vb_ab *ab, struct vb_error *error);

// Fills a comparison that has only its names and threshold, sorted. A case that is wrong or fails does not
// make this fail. If it fails once sampling has begun, the cases that were not finished are there as
// inconclusive.
bool vb_ab_compare(struct vb_ab *ab, const struct vb_cases *cases, struct vb_comparison *comparison,
                   struct vb_error *error);

// The cases of each side, which are paired by their indices. A judgement has the id of side B's case.
struct vb_ab_cases {
    const struct vb_cases *sides[2];
    // If this is not NULL, it may add to each judgement once that has its verdict.
    void (*review)(void *context, size_t index, struct vb_judgement *judgement);
    void *context;
};

// Does the same for sides that have cases of their own.
bool vb_ab_compare_sides(struct vb_ab *ab, const struct vb_ab_cases *cases, struct vb_comparison *comparison,
                         struct vb_error *error);

void vb_ab_free(struct vb_ab *ab);
