// Reflection: what a compute shader's SPIR-V needs from its host. Unknown opcodes are skipped.
#pragma once

#include "base/error.h"
#include "base/scalar.h"
#include "base/shader_terms.h"
#include "spirv/names.h"

#define VB_SPIRV_SIZE_LIMIT (16 * VB_MIB)
#define VB_NO_SPEC_ID UINT32_MAX

enum { VB_SPIRV_NAME_SIZE = 96 };

// Vulkan has a feature for each operation, place and width of atomics. Loads and stores are exchanges.
enum vb_atomic_op { VB_ANY_INTEGER, VB_FLOAT_EXCHANGE, VB_FLOAT_ADD, VB_FLOAT_MIN_MAX, VB_ATOMIC_OPS };
enum vb_atomic_place { VB_IN_BUFFER, VB_IN_SHARED, VB_IN_IMAGE, VB_ATOMIC_PLACES };

// A scalar, vector, matrix or array in a block, which a user can set by name. It holds `count` scalars.
struct vb_member {
    char name[VB_SPIRV_NAME_SIZE]; // "scale" or "lights[1].colour", or an offset such as "@16"
    enum vb_scalar type;           // NONE for a type that cannot be given, such as bfloat16
    bool is_address;               // each is a buffer's device address, of type U64
    size_t count;
    uint32_t length;   // of its outermost dimension, which divides `count`; 1 for a scalar
    uint32_t *offsets; // of each scalar, in bytes from the start of the block
};

struct vb_members {
    struct vb_member *list;
    size_t count;
};

// Variables that alias one binding are one entry, which needs what any of them needs.
struct vb_binding {
    uint32_t set, binding;
    char name[VB_SPIRV_NAME_SIZE]; // of the variable, or else of its block; may be empty
    enum vb_descriptor_type type;
    bool used;              // by the entry point; an unused one need not be bound
    bool written;           // false only if the shader cannot write it
    uint64_t least_size;    // of a buffer, with no element in a run-time array
    uint32_t stride;        // of that array; 0 if there is none
    enum vb_scalar element; // of a buffer whose scalars have one type, or an image's sampled type; else NONE
    uint32_t format;        // an SpvImageFormat
    struct vb_members members; // of a uniform block that is not in an array
    enum vb_view_type view;    // of an image
    bool is_array;             // it is an array of descriptors, and the fields above describe each element
    bool count_is_specialized; // the array's length depends on a specialization constant
    uint32_t count;            // of its descriptors; 0 for a run-time array
};

// Several constants may share one id, and each of them has an entry.
struct vb_spec_constant {
    uint32_t id;
    char name[VB_SPIRV_NAME_SIZE]; // may be empty
    enum vb_scalar type;
    uint64_t bits; // its default
};

// A reflection owns its arrays. A zeroed struct is empty.
struct vb_reflection {
    uint32_t version; // 0x00010300 is 1.3
    char entry[VB_SPIRV_NAME_SIZE];
    uint32_t workgroup[3];       // with every constant at its default
    uint32_t workgroup_ids[3];   // of the constant that sets each size, or VB_NO_SPEC_ID
    uint64_t shared_bytes;       // a lower bound, because it counts no padding
    struct vb_binding *bindings; // by set, then binding
    size_t binding_count;
    struct vb_spec_constant *constants;
    size_t constant_count;
    struct vb_members push;
    uint32_t push_size;
    uint32_t *capabilities; // each is an SpvCapability
    size_t capability_count;
    char (*extensions)[VB_SPIRV_NAME_SIZE];
    size_t extension_count;
    bool loops; // the module has a loop
    // Each of these is the bitwise or of the widths, such as 16 and 32, with which the module uses it.
    uint32_t float_modes[VB_FLOAT_MODES], atomics[VB_ATOMIC_OPS][VB_ATOMIC_PLACES];
};

// The value that a specialization constant is given.
struct vb_spec_value {
    uint32_t id, size;
    uint64_t bits;
};

struct vb_reflect_params {
    const void *code; // a whole file, in the host's byte order and aligned to 4 bytes
    size_t size;
    const char *entry; // may be NULL if there is one compute entry point, or one called main
    // These size the arrays of descriptors and those in shared memory. All else is reflected with every
    // constant at its default.
    const struct vb_spec_value *constants;
    size_t constant_count;
};

// Reflects one entry point. Fails with VB_ERR_FILE for a damaged module, and with VB_ERR_USAGE for anything
// that vkbench cannot bind. Free the reflection even if this fails.
bool vb_reflect(struct vb_reflection *reflection, struct vb_reflect_params params, struct vb_error *error);
void vb_reflection_free(struct vb_reflection *reflection);

// Returns whether the module declares this SpvCapability.
bool vb_has_capability(const struct vb_reflection *reflection, uint32_t capability);
