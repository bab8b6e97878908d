// What a run or a comparison leaves unjudged. The last line of a command says so, and --strict fails for it.
#pragma once

#include "compare/comparison.h"

struct vb_gate {
    struct vb_phrase unjudged; // such as "2 undecided (a/b and 1 more); 5 skipped on both sides", or empty
    struct vb_phrase brief;    // the same without the ids, for a view that lists the cases anyway
    bool incomplete;           // what was not judged could hide a regression
    bool doubtful;             // a whole side is in doubt, so that even its regressions may mislead
    size_t regressions, lost;
    size_t changed;   // cases whose output changed with their code, or looks wrong
    size_t differing; // those, and the cases whose output changed under the same code
};

struct vb_gate vb_gate_of_comparisons(const struct vb_comparison *comparisons, size_t count);

// Wrong and failed cases count as its regressions.
struct vb_gate vb_gate_of_run(const struct vb_result *result);

static inline bool vb_gate_passes(const struct vb_gate *gate) {
    return !gate->regressions && !gate->incomplete && !gate->differing;
}

// Adds a doubt for a driver that loaded on only one side, since the other may have fallen back to another
// device.
void vb_gate_check_drivers(struct vb_comparison *comparison, const struct vb_result *old,
                           const struct vb_result *new);
