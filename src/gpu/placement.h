// Placing buffers in the memory type that the user chose.
#pragma once

#include "gpu/device.h"

// If `sampling` names a memory type, every later buffer that is not for the host is placed in it, and
// `caps->memory` and `caps->mappable_memory` become what that type allows. Fails with VB_ERR_USAGE, and lists
// the types that would do, if the type does not exist or cannot hold a storage buffer.
bool vb_gpu_place_buffers(struct vb_gpu *gpu, const struct vb_sampling *sampling, struct vb_caps *caps,
                          struct vb_error *error);
