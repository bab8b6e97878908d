// Finding a mistyped axis, value or filter, and naming the nearest valid one.
#pragma once

#include "runner/selection/assign.h"

// Every axis and value must be one that some kernel among `cases` takes. If the filters match any of the
// cases, only those count.
bool vb_check_sets(const struct vb_assignments *sets, const struct vb_cases *cases,
                   const struct vb_strings *filters, struct vb_error *error);

// Every filter must match one of the cases.
bool vb_check_filters(const struct vb_strings *filters, const struct vb_cases *cases, struct vb_error *error);

// Refuses a number with thousands commas in what a user gave as --set. The sets that a stored run resumes
// with are not checked, because its cases are already decided.
bool vb_check_typed_sets(struct vb_strings sets, struct vb_error *error);

// Fails if a filter names a kernel of which no case is left, because it rules out the values that were set.
bool vb_check_combination(const struct vb_strings *filters, const struct vb_cases *cases,
                          struct vb_error *error);
