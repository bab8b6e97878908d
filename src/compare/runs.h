// Comparing two stored runs. docs/reference/verdicts.md gives the rules.
#pragma once

#include "compare/comparison.h"

// Fills an empty comparison but for its names, sorted. With no filters every case counts. It fails only for
// lack of memory: two runs with no case in common give no judgements.
bool vb_compare_runs(struct vb_comparison *comparison, const struct vb_result *old,
                     const struct vb_result *new, const struct vb_strings *filters, double threshold,
                     struct vb_error *error);

// Adds a line for each difference in the labels, device, driver, layers, sampling, environment, host and
// tool, and in the configuration, SPIR-V, timing clock, memory type, frequencies and throttling of the cases
// that both runs measured. The results must hold the same cases in the same order.
void vb_describe_differences(struct vb_string_list *lines, const struct vb_result *old,
                             const struct vb_result *new);
