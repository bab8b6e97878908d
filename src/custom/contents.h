// Parses the contents of a buffer or an image, such as "f32[1Mi]:random". This is private to custom/.
#pragma once

#include "custom/loader.h"

// Returns the resource that a buffer option describes, without a name.
const struct vb_resource *vb_contents_read(struct vb_shader_option *option);

// Reads the file that an option names after an "@".
bool vb_contents_read_file(const struct vb_shader_option *option, const char *name, struct vb_bytes *bytes);

// Returns contents that suit a binding: the smallest possible, or `realistic` ones for a user to start from.
const char *vb_contents_example(struct vb_loader *loader, const struct vb_binding *binding, bool realistic);

// Returns GLSL's name for an SpvImageFormat, or NULL if the format is unknown.
const char *vb_format_name(uint32_t format);

// Sets an image's type, channels and `normalised`. Returns false for a packed or unknown format.
bool vb_format_parse(const char *name, struct vb_resource *image);

static inline bool vb_binding_is_image(const struct vb_binding *binding) {
    return binding->kind == VB_BINDING_STORAGE_IMAGE || binding->kind == VB_BINDING_SAMPLED_IMAGE ||
           binding->kind == VB_BINDING_COMBINED_IMAGE;
}
