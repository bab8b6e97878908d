// The shapes of cooperative matrices that a driver lists.
#pragma once

#include "gpu/physical.h"

// Sets them in device->caps, whose features must be known.
bool vb_matrices_query(struct vb_physical *device, struct vb_error *error);
