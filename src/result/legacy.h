// What is known about result files from before a result had "traits". It describes those files, and so does
// not change when today's kernels do.
#pragma once

#include "result/result.h"

extern const struct vb_traits vb_legacy_traits;

// Fills in the fields of such a result's cases that it has no keys for.
void vb_legacy_upgrade(struct vb_result *result);
