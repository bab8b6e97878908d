// The rounds of `ab`: fresh workers for both sides, which take turns at each case.
#pragma once

#include "runner/paired/ab.h"
#include "runner/paired/pairs.h"

// One case on both sides.
struct vb_contest {
    const struct vb_case *bench_case;
    struct vb_judgement *judgement;
    uint32_t batch;
    double settled_ns[2];  // of each side, which shortens the warm-ups of later rounds
    bool open;             // it is to be sampled
    struct vb_pairs pairs; // of the rounds whose output was verified
    size_t host_timed;     // pairs of a kernel that had to be timed by the host's clock
};

// Adds pairs to each open contest. One that goes wrong is forfeited, and the rest go on. `name` is what
// progress calls a round.
bool vb_interleave(struct vb_ab *ab, struct vb_contest *contests, size_t count, const char *name,
                   uint64_t *random, struct vb_error *error);

// Closes the contest as incomparable. `reasons` has NULL for a side that is sound.
void vb_contest_forfeit(struct vb_ab *ab, struct vb_contest *contest, const enum vb_status statuses[2],
                        const char *const reasons[2]);

// Puts the side's name before the message, and returns false.
bool vb_blame_side(size_t side, struct vb_error *error);
