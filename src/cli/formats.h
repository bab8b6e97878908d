// Chooses a command's format, from --format or from the extension of --out.
#pragma once

#include "cli/options.h"

// Returns the format that the extension of a path promises, or NULL. `path` may be NULL.
const char *vb_promised_format(const char *path);
