// Whether a figure moved while it was being measured. docs/reference/method.md gives the rule's false alarms.
#pragma once

#include "base/common.h"

// A smaller change is not flagged, however sure it is.
#define VB_DRIFT_SIZE 0.05

enum { VB_DRIFT_FEWEST = 8, VB_DRIFT_MOST = 64 }; // rounds

// Tests round medians that are in time order. Too few never drift. Of too many, evenly spaced ones are
// tested.
bool vb_drifts(const double *medians, size_t count);
