// Specialization constants that share an id. Giving the id sets them all, but otherwise each keeps its own
// default. So `local_size_x_id = 0` with `layout(constant_id = 0) const uint BLOCK = 32` makes workgroups of
// one invocation, in a shader that counts on 32.
#pragma once

#include "spirv/reflect.h"

// If constant number `index` is the first with its id, and they do not all have the same default, returns the
// one whose default was most likely meant. Otherwise returns NULL.
const struct vb_spec_constant *vb_shared_id_conflict(const struct vb_reflection *reflection, size_t index);
