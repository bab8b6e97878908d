// A kernel's rate as a share of what the same device can do at best, which compares fairly across vendors.
#pragma once

#include "result/result.h"

// The case of this run that bounds `record`; NULL if it has none, or that was not measured.
const struct vb_record *vb_ceiling_case(const struct vb_result *result, const struct vb_record *record);

// Its rate over that case's; 0 if there is none.
double vb_ceiling_share(const struct vb_result *result, const struct vb_record *record);

// Stores both under each case's "ceiling".
void vb_ceilings_attach(struct vb_result *result);
