// Measures the peaks of the device that bound a user's shaders, in the same run as the shaders.
#pragma once

#include "runner/schedule/run.h"

// Call this once the run's records are those of `cases`, in order. It runs the built-in cases that their
// --flops and --bytes call for, keeps them as the result's `ceilings`, and gives each record its `roofline`.
// A peak that cannot be measured leaves a reason there. This fails only if the run itself must end.
bool vb_run_ceilings(struct vb_run *run, const struct vb_cases *cases, struct vb_error *error);
