// A kernel that is all code and no data, in three sizes. It has no input, so it can be a queue's first work.
#pragma once

#include "plan/plan.h"

enum vb_mix_size { VB_MIX_TINY, VB_MIX_MEDIUM, VB_MIX_LARGE };
#define VB_MIX_SIZES VB_CHOICES("tiny", "medium", "large")

#define VB_MIX_CHECK "Every word that each pipeline wrote, exactly."

void vb_mix_plan(struct vb_plan *plan, enum vb_mix_size size);
bool vb_mix_verify(struct vb_job *job, struct vb_error *error);

// Sets two values that change the result. `key` is a specialization constant, and `start` a push constant.
void vb_mix_vary(struct vb_plan *plan, uint32_t key, uint32_t start);
