// The parts of the reflector, which are private to spirv/. Each reports failure with vb_module_fail.
#pragma once

#include "spirv/module.h"

// In entry.c. Chooses the entry point, reads its workgroup size, and marks all that it uses.
void vb_entry_reflect(struct vb_module *module, struct vb_reflection *reflection);

// An integer of any width.
struct vb_constant {
    uint64_t u;       // zero-extended
    int64_t s;        // sign-extended
    bool specialized; // it depends on a specialization constant
};

// In constants.c. Evaluates an integer or boolean constant, or an expression of them. Pass 0 as `depth`.
struct vb_constant vb_constant_evaluate(struct vb_module *module, uint32_t id, unsigned depth);

// In types.c. Returns VB_SCALAR_NONE for a type that is not a scalar. A device address is U64.
enum vb_scalar vb_type_scalar(struct vb_instruction type);

struct vb_extent {
    uint64_t size;          // to the end of the last scalar, by the offsets and strides
    uint64_t packed;        // without padding
    uint32_t stride;        // of the run-time array
    enum vb_scalar element; // NONE unless all of its scalars have one type
};

// Works out the size and the contents of the type `id`.
struct vb_extent vb_type_measure(struct vb_module *module, uint32_t id);

// Appends the members of the block `id`. Measure the block first, because that rules out a cycle of types.
void vb_type_list_members(struct vb_module *module, uint32_t id, struct vb_members *members);

// In variables.c. Reflects the descriptors, the push constants and the shared memory.
void vb_variables_reflect(struct vb_module *module, struct vb_reflection *reflection);

// In atomics.c. Finds which kinds of atomics the module has, which its capabilities alone do not say.
void vb_atomics_reflect(struct vb_module *module, struct vb_reflection *reflection);
