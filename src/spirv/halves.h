// Whether a module uses 16-bit floats.
#pragma once

#include "base/common.h"

// Returns whether the code has a 16-bit float type, or packs or unpacks a pair of halves, which needs no
// capability. The code must be valid, and import no extended instructions but GLSL's.
bool vb_spirv_uses_halves(const uint32_t *code, size_t size);
