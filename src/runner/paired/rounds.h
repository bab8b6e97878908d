// The rounds of `ab`. Every round has new workers and visits all the active pairings. After the planned
// rounds, those that compare/sequential.h leaves undecided get extra ones.
#pragma once

#include "runner/paired/sampler.h"

// Samples and judges the active pairings of sides that have a run each. The extra rounds end after
// `budget_ns`, or after a number of rounds if that is 0. If it fails, the pairings that were not decided are
// inconclusive.
bool vb_rounds_run(struct vb_sampler *sampler, double budget_ns, struct vb_error *error);
