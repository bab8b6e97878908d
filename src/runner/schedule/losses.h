// Decides when lost workers show that the device has gone bad, so that no one kernel is to blame.
#pragma once

#include "plan/bench.h"

enum { VB_LOSS_LIMIT = 3 };

// How far one case has come; zero means that it has not begun. The times come from any rising counter.
struct vb_case_progress {
    const struct vb_bench *bench;
    uint32_t steps;       // the most that it has passed: preparing, and then each round
    uint64_t advanced_at; // when it last got further than ever before
    uint64_t lost_at;     // when it took a worker with it; 0 if it has not, or if that loss does not count
};

// Records that the case has passed `steps`. Repeating what a lost worker had done is no advance.
void vb_case_progress_advance(struct vb_case_progress *progress, uint32_t steps, uint64_t now);

// Whether VB_LOSS_LIMIT different kernels have each lost a worker since any sound case last advanced.
bool vb_losses_in_a_row(const struct vb_case_progress *cases, size_t count);
