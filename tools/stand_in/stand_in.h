// What scripts/build-stand-in adds to lavapipe, so that it can execute the plans of a GPU. These files are
// compiled as a part of Mesa, and docs/testing.md describes the result.
#pragma once

#include "gallivm/lp_bld_type.h"
#include "nir.h"

// The invocations that really run in a subgroup: the size that the pipeline requires, or else the variable
// STAND_IN_LANES.
unsigned stand_in_lanes(const nir_shader *shader);

// What gl_SubgroupSize reads: the required size, or else the variable STAND_IN_SUBGROUP_SIZE. On Intel's GPUs
// that can be more than the lanes that run.
unsigned stand_in_subgroup_size(const nir_shader *shader);

// These emit code for up to 64 lanes. `votes` and `active` have a word for each lane, which is not zero for
// yes. A ballot is two words, and the first lane is 0 if none is active.
void stand_in_ballot(struct lp_build_context *words, LLVMValueRef votes, LLVMValueRef *ballot);
LLVMValueRef stand_in_first_lane(struct lp_build_context *words, LLVMValueRef active);

// One load or store of a whole subgroup, in a buffer or in shared memory.
struct stand_in_access {
    struct lp_build_context *vector; // describes one component of every lane
    LLVMValueRef base;
    LLVMValueRef length;  // of the buffer, in components; NULL for shared memory
    LLVMValueRef offsets; // of each lane, in components
    LLVMValueRef active;  // not zero for each lane that takes part
    unsigned components;
};

// These emit code. An access beyond the end of a buffer ends the process, as it may lose a real device.
void stand_in_load(struct stand_in_access access, LLVMValueRef *values);
void stand_in_store(struct stand_in_access access, unsigned write_mask, LLVMValueRef value);

// Replaces subgroup matrices of any shape with loops over shared memory. It must run before any other pass.
void stand_in_lower_matrices(nir_shader *shader);
