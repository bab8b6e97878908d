// What a shader job's buffer or image holds at the start, and what it must hold at the end.
#pragma once

#include "base/error.h"
#include "base/npy.h"
#include "plan/pattern.h"

struct vb_resource;

// A borrowed block of bytes. `data` is NULL if there is none.
struct vb_bytes {
    const void *data;
    uint64_t size;
};

enum vb_contents {
    VB_CONTENTS_ZERO,
    VB_CONTENTS_CONSTANT,
    VB_CONTENTS_RAMP,
    VB_CONTENTS_RANDOM,
    VB_CONTENTS_BYTES,
    VB_CONTENTS_MEMBERS // the resource's `bytes` hold a struct vb_pattern
};

// A value passes if it is within absolute + relative * |expected|. Without a type, the bytes must be equal.
struct vb_tolerance {
    enum vb_scalar type;
    double relative, absolute;
};

// Writes the initial contents. A ramp counts from 0, and wraps in an integer type. Random floats are in
// [0, 1), and random integers have any value. A resource without a type is filled as u8.
void vb_contents_fill(const struct vb_resource *resource, uint32_t seed, void *data);

// Fails with VB_ERR_WRONG if `data` differs beyond the tolerance. If nothing is expected, anything passes.
bool vb_contents_verify(const struct vb_resource *resource, const void *data, struct vb_error *error);

// Returns how a resource's values are laid out: its pattern, or else `plain`, which it fills in.
const struct vb_pattern *vb_contents_layout(const struct vb_resource *resource, struct vb_pattern *plain);

// Whether two resources of one name start with the same contents.
bool vb_contents_equal(const struct vb_resource *a, const struct vb_resource *b);

// Appends how the resource is filled, such as "random(-1,1)" or "file".
void vb_contents_describe(const struct vb_resource *resource, struct vb_text *text);

// Writes `data` to a file. If `path` ends in .npy, the file also has the resource's type and shape.
bool vb_contents_write(const struct vb_resource *resource, const void *data, const char *path,
                       struct vb_error *error);

// Scratch buffers are not outputs, because partial results may differ where the final ones agree.
static inline bool vb_resource_is_scratch(const char *name) {
    return !strncmp(name, "scratch", strlen("scratch"));
}
