// The optional features that shaders use. One table serves both to query and to enable them, so no other
// feature is ever enabled. That matters because robustBufferAccess, for example, would slow every kernel.
#pragma once

#include "gpu/vk.h"
#include "plan/caps.h"

// The pNext chain and the extensions for vkCreateDevice. It points into itself, so it cannot be moved.
struct vb_features {
    // The first element is the head. The others hold the other feature structures, which are smaller.
    VkPhysicalDeviceFeatures2 chain[32];
    const char *extensions[64];
    uint32_t extension_count;
};

// Sets `has` for every feature but the subgroup operations, which Vulkan reports as properties.
void vb_features_query(VkPhysicalDevice device, uint32_t api_version, struct vb_extensions supported,
                       bool has[VB_FEATURE_COUNT]);

// Enables the features that the device has, but from VB_FIRST_FEATURE_ON_REQUEST on only the `wanted` ones.
void vb_features_request(struct vb_features *features, struct vb_extensions supported,
                         const bool has[VB_FEATURE_COUNT], const bool wanted[VB_FEATURE_COUNT]);

// Sets the shapes of cooperative matrices in `caps`, whose features must already be known.
bool vb_matrices_query(VkPhysicalDevice device, struct vb_caps *caps, struct vb_error *error);
