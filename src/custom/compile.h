// Loads a user's shader file as SPIR-V.
#pragma once

#include "base/process.h"

#include "result/values.h"

#define VB_GLSL_SIZE_LIMIT (4 * VB_MIB)

struct vb_source {
    const char *path;            // GLSL (.comp or .glsl) or SPIR-V (.spv)
    struct vb_strings defines;   // "NAME" or "NAME=value"
    struct vb_strings includes;  // folders
    struct vb_strings options;   // more words for glslang's command line, which vb_compile_refusal allows
    struct vb_string_list *read; // if not NULL, receives the paths of a GLSL file and of all that it includes
};

static inline bool vb_path_is_glsl(const char *path) {
    return vb_path_has_extension(path, ".comp") || vb_path_has_extension(path, ".glsl");
}

// Returns why glslang cannot be given this word, or NULL if it can.
const char *vb_compile_refusal(const char *word);

// GLSL is compiled by a glslang process. `code` receives the module in the host's byte order. `messages`
// receives glslang's errors and warnings, a line each, with their file and line. The caller frees both, even
// after a failure.
bool vb_source_load(const struct vb_source *source, struct vb_cancel cancel, struct vb_text *code,
                    struct vb_text *messages, struct vb_error *error);

// Runs a module through `spirv-opt -O`, as `glslc -O` does. `path` names it in errors. The caller frees
// `optimised` and `messages`, even after a failure.
bool vb_spirv_optimise(const char *path, const void *code, size_t size, struct vb_cancel cancel,
                       struct vb_text *optimised, struct vb_text *messages, struct vb_error *error);
