#include "runner/schedule/losses.h"

void vb_case_progress_advance(struct vb_case_progress *progress, uint32_t steps, uint64_t now) {
    if (steps <= progress->steps)
        return;
    progress->steps = steps;
    progress->advanced_at = now;
}

// The variants of a user's shader are one kernel.
static bool same_kernel(const struct vb_bench *a, const struct vb_bench *b) {
    return a == b || (a->shader_job && b->shader_job);
}

bool vb_losses_in_a_row(const struct vb_case_progress *cases, size_t count) {
    uint64_t since = 0;
    for (size_t i = 0; i < count; i++)
        if (!cases[i].lost_at)
            since = VB_MAX(since, cases[i].advanced_at);
    const struct vb_bench *kernels[VB_LOSS_LIMIT];
    size_t found = 0;
    for (size_t i = 0; i < count && found < VB_LOSS_LIMIT; i++) {
        if (cases[i].lost_at <= since)
            continue;
        size_t known = 0;
        while (known < found && !same_kernel(kernels[known], cases[i].bench))
            known++;
        if (known == found)
            kernels[found++] = cases[i].bench;
    }
    return found == VB_LOSS_LIMIT;
}
