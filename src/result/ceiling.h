// A kernel's rate as a share of what the same device can do at best, which compares fairly across vendors.
#pragma once

#include "result/result.h"

// Finds the ceiling of every case, for the two functions below. Reading a file does this, so call it only
// after adding or removing cases. Returns false if memory ran out.
bool vb_ceilings_find(struct vb_result *result);

// Returns the case of this run that bounds `record`, or NULL if it has none that was measured.
const struct vb_record *vb_ceiling_case(const struct vb_result *result, const struct vb_record *record);

// Returns the rate of `record` over that of its ceiling, or 0 if it has none.
double vb_ceiling_share(const struct vb_result *result, const struct vb_record *record);
