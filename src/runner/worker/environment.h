// A worker's environment is ours, changed by words such as "A=1 B='two words'". No shell reads them.
#pragma once

#include "base/error.h"
#include "base/text.h"

// A zeroed struct is empty.
struct vb_variables {
    char **list;          // "NAME=value" entries, ending in NULL
    struct vb_text words; // holds those that were given
};

// Spaces separate the words. Single or double quotes keep spaces and the other quote, and nothing else is
// special. Of two values for a name, the later stands. Free the variables even if this fails.
bool vb_variables_parse(struct vb_variables *variables, const char *text, struct vb_error *error);
void vb_variables_free(struct vb_variables *variables);
