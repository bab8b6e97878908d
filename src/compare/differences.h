// What differs between two runs, other than their times.
#pragma once

#include "result/result.h"

// Adds a line for each difference in the device, driver, layers, sampling, environment, host and tool, and in
// the configuration, SPIR-V, clock and memory type of the cases that both runs measured. The results must
// hold the same cases in the same order.
void vb_describe_differences(struct vb_text *lines, const struct vb_result *old, const struct vb_result *new);
