// The part of a --buffer option that describes an image or a texel buffer: its format, its size and how it is
// sampled.
#pragma once

#include "custom/builder.h"

// Parses what is between the brackets of "rgba8[640x480]", for an image whose format is set. It sets the
// image's sides, of which a texel buffer has none, and its `shape`. `count` receives the number of scalars in
// all of its texels.
bool vb_image_parse_extent(const struct vb_shader_option *option, const char *text, struct vb_resource *image,
                           uint64_t *count);

// Returns whether a word between colons, such as "linear", describes the image and not its contents, and
// applies it if so. All such words are applied before the contents are read, so one may change `size`.
bool vb_image_parse_word(const struct vb_shader_option *option, const char *word, struct vb_resource *image);

static inline bool vb_binding_is_texel_buffer(const struct vb_binding *binding) {
    return binding->type == VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER ||
           binding->type == VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER;
}

// Returns what a binding is, such as "storage buffer" or "array of 13 layered storage images".
const char *vb_binding_kind(struct vb_loader *loader, const struct vb_binding *binding);
