// What bindings.c needs from resources.c for arrays of descriptors. builder.h declares the rest of that file.
#pragma once

#include "custom/builder.h"

// Returns whether `name` is that of one element of an array of descriptors, such as "0[2]" or "images[2]".
bool vb_binding_has_element(const struct vb_binding *binding, const char *name, uint32_t *element);

// Returns one element's own copy of what a buffer option describes, which is called like "0[2]". It is added
// to the job unless that already has it. Returns NULL on failure.
struct vb_resource *vb_resource_of_element(struct vb_builder *builder, struct vb_shader_option *option,
                                           uint32_t element);

// Returns the resource that `option` refers to by `name`. If there is none, it fails and returns NULL.
struct vb_resource *vb_resource_referred_to(struct vb_builder *builder, const struct vb_shader_option *option,
                                            const char *name);
