// Copies of a shader and of what it includes, in the form that every glslang takes: no byte-order marks,
// and with the extension for #include switched on. Each line keeps its number.
#pragma once

#include "custom/compile.h"

// A zeroed struct is empty.
struct vb_copies {
    char folder[VB_PATH_SIZE]; // temporary; the copies are called 0, 1, ..., and 0 is the shader
    char **originals;          // the path of each
    size_t count;
};

// Copies the shader, and all that it includes, to a temporary folder. Remove the copies even if this fails.
bool vb_copies_make(struct vb_copies *copies, const struct vb_source *source, struct vb_error *error);
void vb_copies_remove(struct vb_copies *copies);

// Appends a line of glslang's log to `out`, made printable, and with the originals' paths in place of theirs.
void vb_copies_translate(const struct vb_copies *copies, const char *line, struct vb_text *out);
