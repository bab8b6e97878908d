// How vb_custom_load and a space step through the variants, and build them. This is private to custom/.
#pragma once

#include "custom/builder.h"

// In choices.c. vb_choices_open reads the options and finds the points. Close the loader even if that fails.
void vb_choices_open(struct vb_loader *loader, const struct vb_custom_words *words);
void vb_choices_close(struct vb_loader *loader);

// Returns the flag of an option whose list of values makes variants. Returns NULL for any other option.
const char *vb_axis_flag(const struct vb_shader_option *option);

// These step through every candidate and every combination of its listed values, like an odometer.
// vb_choose_next returns false when it is back at the first.
void vb_choose_first(struct vb_loader *loader, uint32_t combination);
bool vb_choose_next(struct vb_loader *loader);

// Whether the current choice meets every condition of --where. It is false after a failure.
bool vb_choice_is_kept(struct vb_loader *loader);

// In variants.c. Makes room for this many variants in the loader's result.
void vb_variants_reserve(struct vb_loader *loader, size_t count);

// Builds the current choice, and checks that it has the same inputs as the `earlier` variants of its point.
// Returns the job, which is just past the result's last variant, or NULL on failure.
struct vb_shader_job *vb_variant_build(struct vb_loader *loader, uint32_t point, bool is_first,
                                       const struct vb_shader_job *earlier, size_t earlier_count);

// Frees the modules whose memory belongs to the last variant of a space, and not to the space.
void vb_modules_forget(struct vb_loader *loader);

// An option that no variant used is a mistake, such as a misspelt name.
void vb_options_check_used(struct vb_loader *loader);
