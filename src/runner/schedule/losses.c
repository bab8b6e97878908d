#include "runner/schedule/losses.h"

void vb_case_progress_pass(struct vb_case_progress *fate, uint32_t steps, uint64_t now) {
    if (steps <= fate->steps)
        return;
    fate->steps = steps;
    fate->advanced_at = now;
}

// The variants of a user's shader are one kernel.
static bool same_kernel(const struct vb_bench *a, const struct vb_bench *b) {
    return a == b || (a->shader_job && b->shader_job);
}

bool vb_losses_in_a_row(const struct vb_case_progress *fates, size_t count) {
    uint64_t since = 0;
    for (size_t i = 0; i < count; i++)
        if (!fates[i].lost_at)
            since = VB_MAX(since, fates[i].advanced_at);
    const struct vb_bench *kernels[VB_LOSS_LIMIT];
    size_t found = 0;
    for (size_t i = 0; i < count && found < VB_LOSS_LIMIT; i++) {
        size_t known = 0;
        while (fates[i].lost_at > since && known < found && !same_kernel(kernels[known], fates[i].bench))
            known++;
        if (fates[i].lost_at > since && known == found)
            kernels[found++] = fates[i].bench;
    }
    return found == VB_LOSS_LIMIT;
}
