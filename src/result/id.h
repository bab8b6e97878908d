// Case ids: "family/kernel/axis=value,...".
#pragma once

#include "base/match.h"
#include "base/text.h"

#define VB_ID_SIZE 256

// These return the lengths of "family" and of "family/kernel".
size_t vb_id_family_length(const char *id);
size_t vb_id_kernel_length(const char *id);

bool vb_same_family(const char *a, const char *b);
bool vb_same_kernel(const char *a, const char *b);

// A filter is a pattern for the whole id, or the name of its family or kernel.
bool vb_id_matches(const char *id, const char *filter);
bool vb_id_matches_any(const char *id, const struct vb_strings *filters);
bool vb_id_is_wanted(const char *id, const struct vb_strings *filters); // by any filter, or there is none

// A selector finds cases by their kernel and the values of their axes, in whatever order the id has those.
// In "matmul/*/type=f32,n=*", the kernel is a pattern, `type` must be f32, `n` may have any value, and the id
// must have no other axis. A lone `*` among the axes allows others. So does a selector with no axes.
// "sums=", with no value, requires that the id lacks that axis, as it lacks an optional one at its default.
bool vb_id_selects(const char *id, const char *selector);

// Returns the id, or only its kernel, followed by " (vendor-specific)" if it is that.
struct vb_phrase vb_id_marked(const char *id, bool vendor_specific);
struct vb_phrase vb_kernel_marked(const char *id, bool vendor_specific);

// Returns the value of an axis, which is empty if the id does not have it.
struct vb_word vb_id_axis(const char *id, const char *name);

// Returns the value of an axis as a number, or 0 if the id does not have it.
uint64_t vb_id_number(const char *id, const char *name);

// Offers its family, its kernel and itself, as filters that may have been meant.
void vb_id_offer(struct vb_nearest *nearest, const char *id);
