// Wildcards, and the nearest valid word to a mistyped one.
#pragma once

#include "base/text.h"

// Whether all of `string` matches the pattern. `*` matches any run of characters, `/` included, and `?`
// matches one.
bool vb_glob(const char *pattern, const char *string);

bool vb_contains_nocase(const char *string, const char *part);
bool vb_equal_nocase(const char *a, const char *b);

// Finds what a user probably meant. Set `typed`, offer every valid word, and then read `best` and its edit
// `distance`. A `*` in `typed` stands for any text.
struct vb_nearest {
    const char *typed;
    char best[256];
    size_t distance;
};

void vb_nearest_offer(struct vb_nearest *nearest, const char *candidate);

// Whether `best` is near enough to be what was meant: an edit for every three characters, and three at most.
bool vb_nearest_is_near(const struct vb_nearest *nearest);

// Returns `; did you mean "BEST"?` if that is near, and `otherwise` if not.
struct vb_phrase vb_nearest_hint(const struct vb_nearest *nearest, const char *otherwise);
