// The words for a buffer, an image, an expectation and a tolerance. Private to custom/.
#pragma once

#include "custom/description.h"

// What the statement describes, with no name. NULL on failure.
const struct vb_resource *vb_contents_read(struct vb_description *all, struct vb_statement *said);

// Sets what `resource` is expected to hold, and the tolerance.
bool vb_expectation_read(struct vb_description *all, struct vb_statement *said, struct vb_resource *resource);

// "1e-5" or "abs=1e-6,rel=1e-3". It leaves the type alone.
bool vb_tolerance_parse(const char *text, struct vb_tolerance *tolerance);
#define VB_TOLERANCE_EXAMPLE "1e-5 or abs=1e-6,rel=1e-3"

// GLSL's name for one of SPIR-V's formats; NULL for 0 or one that is unknown.
const char *vb_format_name(uint32_t format);

// Sets the type, channels and `normalised`. False for a packed or unknown format.
bool vb_format_parse(const char *name, struct vb_resource *image);
