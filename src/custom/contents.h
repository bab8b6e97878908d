// Reads the data that --buffer and --expect describe. builder.h declares vb_contents_read.
#pragma once

#include "custom/builder.h"

// Returns the file that an option names after an "@", as a resource with bytes and a size, or NULL on
// failure. A .npy file also gives a type and a shape. The file is read once, and is kept in the option.
const struct vb_resource *vb_contents_read_file(struct vb_shader_option *option, const char *name);

// Whether a file's values are of this type. Raw bytes can be of any, and bf16 is stored as its bits.
bool vb_contents_file_holds(const struct vb_resource *file, enum vb_scalar type);

// Fails if a file's shape has as many dimensions as the one that was given, but other lengths. So a matrix
// that is transposed by mistake is caught, while a flat array fits any shape.
bool vb_contents_check_shape(const struct vb_shader_option *option, const char *name,
                             const struct vb_resource *file, const struct vb_shape *given);

// Parses TYPE[SIZE]:CONTENTS into a zeroed resource.
bool vb_contents_parse(struct vb_shader_option *option, const char *text, struct vb_resource *resource);

// Catches data that a binding would misread: a .npy file of another type, or structs of another size.
void vb_contents_check_binding(const struct vb_shader_option *option, const struct vb_binding *binding,
                               const struct vb_resource *resource);
