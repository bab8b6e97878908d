// Finds the features that a module's atomics need. Vulkan has one for each storage class, type and kind of
// operation, so the module's capabilities alone do not say which are needed.
#pragma once

#include "plan/caps.h"
#include "spirv/module.h"

// Sets those features, and leaves the others as they are.
bool vb_atomics_find_features(const struct vb_module *module, bool features[VB_FEATURE_COUNT],
                              struct vb_error *error);
