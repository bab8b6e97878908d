// Case ids: "family/kernel/axis=value,...".
#pragma once

#include "base/common.h"

// The lengths of "family" and of "family/kernel".
size_t vb_id_family_length(const char *id);
size_t vb_id_kernel_length(const char *id);

bool vb_same_family(const char *a, const char *b);
bool vb_same_kernel(const char *a, const char *b);

// A filter is a pattern for the whole id, or the name of its family or kernel.
bool vb_id_matches(const char *id, const char *filter);
