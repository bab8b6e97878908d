// The ranking of a user's variants, as a result keeps it. Each point of the parameters is ranked by itself,
// as a comparison whose `old_name` is the id of the variant that the others are judged against. That one is
// in the list too, with a ratio of 1.
#pragma once

#include "compare/comparison.h"

// Sorts the variants of one point, with the fastest first and those that have no ratio last, and appends them
// to the result's. `pairs` is how many each verdict was meant to rest on. Returns false if memory ran out.
bool vb_ranking_store(struct vb_result *result, struct vb_comparison *ranking, uint32_t point, size_t pairs);

// Fills an empty `ranking` with the variants whose cases the result holds, one point after another. Its
// `old_name` is the first point's baseline. What is malformed is left out. Returns false if memory ran out.
bool vb_ranking_load(const struct vb_result *result, struct vb_comparison *ranking);
