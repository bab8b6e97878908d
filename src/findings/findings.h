// The findings of a run. docs/reference/findings.md says how to read each.
#pragma once

#include "result/result.h"

// Replaces the findings in the header, and the ceiling in each case's details. Returns false if memory ran
// out.
bool vb_findings_derive(struct vb_result *result);
