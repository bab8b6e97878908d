// What a physical device says about itself.
#pragma once

#include "gpu/vk.h"
#include "plan/caps.h"

struct vb_physical {
    VkPhysicalDevice handle;
    uint32_t index;
    const char *unusable; // why not, or NULL. The rest may be incomplete if it is set
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[16];
    uint32_t family_count;
    VkExtensionProperties *extensions;
    uint32_t extension_count;
    VkLayerProperties layers[32]; // the active ones
    uint32_t layer_count;
    uint32_t driver_id;
    char driver[160], uuid[40];
    struct vb_caps caps;
};

bool vb_physical_query(struct vb_physical *device, VkPhysicalDevice handle, uint32_t index,
                       struct vb_error *error);
void vb_physical_free(struct vb_physical *device);

bool vb_extension_listed(const VkExtensionProperties *extensions, uint32_t count, const char *name);
bool vb_physical_has(const struct vb_physical *device, const char *extension);

// The first of the `allowed` memory types with all the `needed` flags, or -1. The specification orders
// types so that the first is the best.
int vb_physical_memory_type(const struct vb_physical *device, uint32_t allowed, VkMemoryPropertyFlags needed);

// The best compute family, or -1: timestamps matter most, then not being shared with graphics.
int vb_physical_queue_family(const struct vb_physical *device);
