// Chooses a command's format, from --format or from the extension of --out.
#pragma once

#include "cli/options.h"

// For a command whose --out has only one format, which is `format`. It fails if the extension promises
// another. `advice` ends the message.
bool vb_options_check_extension(const struct vb_options *options, const char *format, const char *advice,
                                struct vb_error *error);
