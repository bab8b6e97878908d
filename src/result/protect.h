// What an output must never replace.
#pragma once

#include "base/file.h"

// Fails if `path` leads, through any links, to one of the inputs. `writer` names the output in the message,
// as "--out" does. A device or a pipe is never refused, since writing to it replaces nothing.
bool vb_protect_inputs(const char *path, const char *writer, struct vb_strings inputs,
                       struct vb_error *error);

// Does the same, and also fails if the file holds a result or a saved tuning, even one that is damaged, newer
// or in UTF-16, or if it cannot be read to find that out.
bool vb_protect_check(const char *path, const char *writer, struct vb_strings inputs, struct vb_error *error);
