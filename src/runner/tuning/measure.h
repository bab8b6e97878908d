// How `tune` measures candidates, whether they are built-in kernels or a user's shaders.
#pragma once

#include "runner/paired/sampler.h"

// Verifies a candidate, and gives `pace` its batch and the shortest of a few samples, since a disturbance
// only ever adds time. `best_ns` is the best time so far, or 0. If `warnings` is not NULL, the candidate is
// verified again after the samples, and the warnings about its output are appended.
bool vb_candidate_time(struct vb_run *run, const struct vb_case *candidate, double best_ns,
                       struct vb_pace *pace, struct vb_text *warnings, struct vb_error *error);

// The search's time for its winner is the least of many, and so is too good. This judges a pairing on new
// samples. `cases` is how many share the chance of a false win. If it fails, `side` is the one at fault.
bool vb_candidates_compare(struct vb_run *run, struct vb_pairing *pairing, size_t cases, size_t *side,
                           struct vb_error *error);
