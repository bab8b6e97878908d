// The drivers that are installed but do not load. The loader passes over them in silence.
#pragma once

#include "base/error.h"
#include "result/values.h"

// Tries each manifest that the loader would read, and adds "manifest (reason)" for each that fails. No entry
// holds a folder, because results keep them. Returns false if memory ran out.
bool vb_find_failed_drivers(struct vb_string_list *failed);

// Adds a line for each such driver to the message of an error.
void vb_blame_failed_drivers(struct vb_error *error);
