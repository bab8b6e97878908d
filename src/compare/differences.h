// What differs between two runs, other than their times. Each adds a line for a difference.
#pragma once

#include "compare/pairs.h"

// The device, driver, layers, sampling, environment, host and tool.
void vb_describe_headers(struct vb_text *lines, const struct vb_result *old, const struct vb_result *new);

// The configuration, SPIR-V, clock and so on, of the cases that both runs measured.
void vb_describe_cases(struct vb_text *lines, const struct vb_pairs *pairs);
