// Copies of a shader and of what it includes, in the form that every glslang takes: no byte-order marks,
// and with the extension for #include switched on. Each line keeps its number.
#pragma once

#include "custom/compile.h"
#include "result/values.h"

// Set `source` and `error`, and leave the rest zero.
struct vb_copies {
    const struct vb_source *source;
    struct vb_error *error;
    char folder[VB_PATH_SIZE];       // temporary; the copies are called 0, 1, ..., and 0 is the shader
    struct vb_string_list originals; // the path of each
};

// Copies the shader, and all that it includes, to a temporary folder. Remove the copies even if this fails.
bool vb_copies_make(struct vb_copies *copies);
void vb_copies_remove(struct vb_copies *copies);

// Appends a line of glslang's log to `out`, made printable, and with the originals' paths in place of theirs.
void vb_copies_translate(const struct vb_copies *copies, const char *line, struct vb_text *out);
