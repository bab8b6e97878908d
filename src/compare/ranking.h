// The ranking of a user's variants, as a result keeps it. It is a comparison whose `old_name` is the id of
// the variant that the others are judged against. That one is in the list too, with a ratio of 1.
#pragma once

#include "compare/comparison.h"

// Sorts the variants, with the fastest first and those that have no ratio last, and copies them to the
// result. `pairs` is how many each verdict was meant to rest on. Returns false if memory ran out.
bool vb_ranking_store(struct vb_result *result, struct vb_comparison *ranking, size_t pairs);

// Fills an empty `ranking` with the variants whose cases the result holds. What is malformed is left out.
// Returns false if memory ran out.
bool vb_ranking_load(const struct vb_result *result, struct vb_comparison *ranking);
