// What is known about result files from before a result had "traits". It describes those files, and so does
// not change when today's kernels do.
#pragma once

#include "result/result.h"

// Returns the traits that the result holds, or for such a file those that its version had.
struct vb_traits vb_result_traits(const struct vb_result *result);

// Fills in the fields of a case that such a file has no keys for.
void vb_legacy_upgrade(struct vb_record *record);

// Returns the same headline with its limit, low share and full work, if its file is too old to have those,
// and with a narrower selector where its kernel has since gained an axis. Otherwise it returns `headline`.
const struct vb_headline *vb_legacy_headline(const struct vb_headline *headline);
