// The shared memory of a user's shader, whose arrays may be sized by specialization constants.
#pragma once

#include "plan/recipe.h"

// Writes a copy of the step's module, of the same size, in which its 32-bit constants, and simple arithmetic
// on them, are plain constants. It is only for reflecting again. False if memory ran out.
bool vb_fold_constants(const struct vb_recipe_step *step, uint32_t *folded);
