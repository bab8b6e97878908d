// The shapes of cooperative matrices that a driver lists.
#pragma once

#include "gpu/vk.h"
#include "plan/caps.h"

// Sets the shapes in `caps`, whose features must already be known.
bool vb_matrices_query(VkPhysicalDevice device, struct vb_caps *caps, struct vb_error *error);
