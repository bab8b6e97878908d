// Parses how generated data is filled: "ramp", "random(-1,1)", "1,2,3", or a struct's members in braces.
#pragma once

#include "custom/loader.h"

enum { VB_MAX_LIST_VALUES = 4096 };

// Splits `text` at each `separator` that is outside brackets, and stops at a part that starts with "@".
// A file's name may hold anything, so that part is all of the rest.
struct vb_strings vb_fill_split(struct vb_loader *loader, const char *text, char separator);

// Reads a count from 1 up, which may be an expression.
bool vb_fill_parse_count(const struct vb_shader_option *option, const char *text, uint64_t *count);

// Sets the contents of a resource that has a type. A list of values also gives a size, if it has none yet.
bool vb_fill_parse(const struct vb_shader_option *option, const char *word, struct vb_resource *resource);

// Parses what is between a struct's braces, and sets the resource's type and contents.
bool vb_fill_parse_struct(const struct vb_shader_option *option, const char *text,
                          struct vb_resource *resource);
