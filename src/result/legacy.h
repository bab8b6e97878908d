// What older result files leave unsaid.
#pragma once

#include "result/result.h"

// Fills in the fields that a result from an earlier version has no keys for.
void vb_legacy_upgrade(struct vb_result *result);
