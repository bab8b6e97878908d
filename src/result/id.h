// Case ids: "family/kernel/axis=value,...".
#pragma once

#include "base/match.h"
#include "base/text.h"

#define VB_ID_SIZE 256

// The lengths of "family" and of "family/kernel".
size_t vb_id_family_length(const char *id);
size_t vb_id_kernel_length(const char *id);

bool vb_same_family(const char *a, const char *b);
bool vb_same_kernel(const char *a, const char *b);

// A filter is a pattern for the whole id, or the name of its family or kernel.
bool vb_id_matches(const char *id, const char *filter);

bool vb_id_vendor_specific(const char *id);

// Words to show after the kernel's name: " (vendor-specific)", or none.
const char *vb_id_mark(const char *id);

// The whole id, and then those words.
struct vb_marked_id {
    char text[VB_ID_SIZE + 32];
};
struct vb_marked_id vb_id_marked(const char *id);

// The value of an axis; empty if the id does not have it.
struct vb_word vb_id_axis(const char *id, const char *name);

// The same for a number; 0 if the id does not have it.
uint64_t vb_id_number(const char *id, const char *name);

// Offers its family, its kernel and itself, as filters that may have been meant.
void vb_id_offer(struct vb_nearest *nearest, const char *id);
