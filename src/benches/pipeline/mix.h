// A kernel that is all code and no data, in three sizes. It has no input, so it can be a queue's first work.
#pragma once

#include "plan/plan.h"

#define VB_MIX_CHECK "Every word that each pipeline wrote, exactly."

// The case's first axis chooses the size. A benchmark without axes gets the smallest.
void vb_mix_plan(const struct vb_case *bench_case, struct vb_plan *plan);
bool vb_mix_verify(struct vb_job *job, struct vb_error *error);

// Sets two values that change the result. `key` is a specialization constant, and `start` a push constant.
void vb_mix_vary(struct vb_plan *plan, uint32_t key, uint32_t start);
