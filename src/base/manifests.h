// Where the system keeps the manifests of its Vulkan drivers.
#pragma once

#include "base/text.h"

// Appends the folders or files that the loader searches by default, each followed by
// VB_PATH_LIST_SEPARATOR. Some may not exist.
void vb_manifest_locations(struct vb_text *list);
