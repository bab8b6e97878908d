// Tunes one case on a run's worker: it searches, and then judges the winner against what that would replace.
#pragma once

#include "runner/tuning/file.h"
#include "runner/tuning/search.h"

// What came of tuning a case. Free its search even after a failure.
struct vb_tuned {
    struct vb_search search;
    double speedup; // over the default, as measured again; 0 if it was not
    bool has_earlier;
    struct vb_case earlier; // the entry that the file had
    bool saved, removed;    // if neither, the file is as it was
};

// Starts no candidate after `deadline`, a time of vb_now. `cases` is how many share the chance of a false
// win.
bool vb_tune_case(struct vb_tuning *tuning, const struct vb_case *bench_case, double deadline, size_t cases,
                  struct vb_tuned *tuned, struct vb_error *error);
