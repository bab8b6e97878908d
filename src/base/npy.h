// Reads and writes NumPy's .npy files.
#pragma once

#include "base/error.h"
#include "base/scalar.h"
#include "base/text.h"

enum { VB_MAX_DIMENSIONS = 8, VB_NPY_HEADER_LIMIT = 65536 };

// The lengths of an array's dimensions. The last one varies fastest in memory.
struct vb_shape {
    uint64_t lengths[VB_MAX_DIMENSIONS];
    uint32_t count;
};

// Returns the number of elements, which saturates at UINT64_MAX. It is 1 if there are no dimensions.
uint64_t vb_shape_elements(const struct vb_shape *shape);
struct vb_phrase vb_show_shape(const struct vb_shape *shape); // "(3, 4)", as NumPy shows it

struct vb_npy {
    // It is NONE for structs and raw bytes. Booleans are u8, and a complex number is a last dimension of 2.
    enum vb_scalar type;
    struct vb_shape shape;
    const void *data; // the elements, little-endian and in row-major order
    uint64_t size;    // of the elements in all
    void *converted;  // NULL if `data` points into the file; otherwise it is `data`, which the caller frees
};

// Whether the bytes start as a .npy file does.
bool vb_npy_detect(const void *file, size_t size);

// Decodes a whole file. The message of a failure does not name the file.
bool vb_npy_decode(struct vb_npy *array, const void *file, size_t size, struct vb_error *error);

// Returns NumPy's name for a type, with its quotes: "'<f4'". NumPy has no bf16, so that is given as its bits.
struct vb_word vb_npy_type(enum vb_scalar type);

// Appends what comes before the elements. `type` is from vb_npy_type, or is a list of a struct's fields.
void vb_npy_add_header(struct vb_text *file, const char *type, const struct vb_shape *shape);
