// The search for the fastest candidate of a grid, which serves built-in kernels and a user's shaders alike. A
// candidate is a choice of one value on each axis. The search has no clock and no device, so the caller does
// the timing.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "runner/tuning/model.h"

// The index of a value on each axis.
struct vb_grid_choice {
    uint32_t index[VB_MAX_GRID_AXES];
};

// Set the fields down to `context`, and zero the rest.
struct vb_grid_search {
    // The values of each axis, of which there is at least one. If they are all numbers, close ones are
    // expected to take similar times. They may be in any order.
    struct vb_strings axes[VB_MAX_GRID_AXES];
    size_t axis_count;
    // A local search stays next to the best candidate, and ends when no step from that gains. Any other goes
    // on until it has tried everything, and first asks `admits` about every choice.
    bool local;
    uint64_t seed;
    // Cheaply tells whether a choice is a candidate at all. It may be NULL.
    bool (*admits)(void *context, const struct vb_grid_choice *choice);
    // Times a candidate, or sets `ns` to 0 if it is rejected. If this fails, so does the search.
    bool (*time)(void *context, const struct vb_grid_choice *choice, double *ns, struct vb_error *error);
    // Whether the time for searching is over.
    bool (*spent)(void *context);
    void *context;

    struct vb_grid_choice best;
    double best_ns;  // 0 while no candidate has a time
    size_t admitted; // the candidates that there are, unless the search is local
    bool cut_short;  // the time ran out
};

// A candidate must be this much faster to become the best, or a search would wander on noise.
#define VB_SEARCH_MARGIN 1.01

// Tries `start` first, or if that is NULL, the first candidate in the order of the axes' values. No candidate
// is tried twice.
bool vb_grid_search_run(struct vb_grid_search *search, const struct vb_grid_choice *start,
                        struct vb_error *error);
