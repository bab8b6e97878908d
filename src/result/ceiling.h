// A kernel's rate as a share of what the same device can do at best, which compares fairly across vendors.
#pragma once

#include "result/result.h"

// Finds the ceiling of every case, for the functions below. Reading a file does this, so call it only
// after adding or removing cases. Returns false if memory ran out.
bool vb_ceilings_find(struct vb_result *result);

// Returns the case of this run that bounds `record`, or NULL if it has none that was measured.
const struct vb_record *vb_ceiling_case(const struct vb_result *result, const struct vb_record *record);

// If the case is bounded by its own stages, this returns the name of the slowest, and otherwise NULL.
const char *vb_ceiling_stage(const struct vb_result *result, const struct vb_record *record);

// Returns the name of the longest of these metrics, which spaces separate, or NULL if one has no figure.
const char *vb_slowest_stage(const struct vb_record *record, const char *stages);

// Returns the rate of `record` over that of its ceiling, or 0 if it has none.
double vb_ceiling_share(const struct vb_result *result, const struct vb_record *record);

// The rest is for a user's shader, whose ceilings are kept apart from the cases. A result has at most this
// many.
enum { VB_MAX_CEILINGS = 16 };

// Returns the one of the result's `ceilings` that has this id, or NULL.
const struct vb_record *vb_ceiling_named(const struct vb_result *result, const char *id);

// Returns the share that the record reaches of one of its own two roofs, or 0 if that is unknown.
double vb_roof_share(const struct vb_result *result, const struct vb_record *record,
                     const struct vb_roof *roof);

// Returns the roof that bounds the record, which is the one of which it has the larger share. Returns NULL if
// it has no roof, or if one that it has was not measured.
const struct vb_roof *vb_lowest_roof(const struct vb_result *result, const struct vb_record *record);

// Returns "compute" or "memory" if the record has both roofs and both were measured, and otherwise "".
const char *vb_roofline_bound(const struct vb_result *result, const struct vb_record *record);
