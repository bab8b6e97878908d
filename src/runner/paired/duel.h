// Adjacent samples of two cases in one worker. `tune` and the ranking of variants judge these by `ab`'s rule.
#pragma once

#include "runner/paired/pairs.h"
#include "runner/schedule/run.h"

// Set the fields down to `random`, and zero the rest.
struct vb_duel {
    struct vb_run *run;
    const struct vb_case *sides[2];
    uint32_t batch, rounds, per_round; // at most VB_MAX_PAIRS in all
    uint64_t *random;

    struct vb_pairs pairs; // of the rounds whose output was verified
    size_t host_timed;     // pairs that had to be timed by the host's clock
    double settled_ns[2];  // of each side, which shortens the warm-ups of later rounds
    size_t side;           // of the last request, which is the one at fault if that failed
};

// Each round loads both sides anew, and they take turns at being the first to be given memory. It uses the
// worker's first two slots, and leaves them empty.
bool vb_duel_run(struct vb_duel *duel, struct vb_error *error);

// Takes one sample of a case by itself, and verifies what that wrote.
bool vb_try_case(struct vb_run *run, const struct vb_case *bench_case, struct vb_error *error);
