// A user's shader file, as SPIR-V.
#pragma once

#include "base/process.h"

#define VB_GLSL_SIZE_LIMIT (4 * VB_MIB)

struct vb_source {
    const char *path;           // GLSL (.comp or .glsl) or SPIR-V (.spv)
    struct vb_strings defines;  // "NAME" or "NAME=value"
    struct vb_strings includes; // folders
};

// GLSL is compiled by a glslang process. `code` receives the module in the host's byte order. `messages`
// receives glslang's errors and warnings, a line each, with their file and line.
bool vb_source_load(const struct vb_source *source, struct vb_cancel cancel, struct vb_text *code,
                    struct vb_text *messages, struct vb_error *error);
