// What a physical device says about itself.
#pragma once

#include "gpu/vk.h"
#include "plan/caps.h"

struct vb_physical {
    VkPhysicalDevice handle;
    const char *unusable; // why the device cannot be used, or NULL; if set, the rest may be incomplete
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkQueueFamilyProperties families[16];
    uint32_t family_count;
    struct vb_extensions extensions;
    VkLayerProperties layers[32]; // the active ones
    uint32_t layer_count;
    uint32_t driver_id;
    char driver[160], uuid[40];
    char pci_address[16]; // as sysfs writes it, such as "0000:03:00.0"; empty if the driver does not tell
    bool has_drm_node;    // the numbers are those of the render node, or else of the primary node
    uint32_t drm_major, drm_minor;
    uint32_t fma_rate; // the f32 multiply-adds that an Arm shader core starts in a clock; otherwise 0
    struct vb_caps caps;
};

// Fills `device`. The caller frees its list of extensions, even if this fails.
bool vb_physical_query(struct vb_physical *device, VkPhysicalDevice handle, struct vb_error *error);

// Returns the first of the `allowed` memory types that has all the `needed` flags, or -1. The specification
// orders the types so that the first is the best.
int vb_physical_memory_type(const struct vb_physical *device, uint32_t allowed, VkMemoryPropertyFlags needed);

#define VB_MAPPABLE_ON_DEVICE (VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)

// Returns how much a mapped buffer may take of this memory type. That is 0 if the type is -1, or if it is not
// both device-local and host-visible.
uint64_t vb_physical_mappable_memory(const struct vb_physical *device, int type);

// Returns the heap in which buffers are placed unless the user chooses a memory type.
uint32_t vb_physical_default_heap(const struct vb_physical *device);

// Returns how much of a heap the buffers may take at once.
uint64_t vb_physical_usable_memory(const struct vb_physical *device, uint32_t heap);

// Returns the best compute queue family, or -1. Timestamps count most, and then having no graphics.
int vb_physical_queue_family(const struct vb_physical *device);

struct vb_queue_place {
    uint32_t family, index;
};

// Finds one of a run's queues, given the family of its main queue. Returns whether the device has it.
bool vb_physical_find_queue(const struct vb_physical *device, uint32_t main_family, enum vb_queue queue,
                            struct vb_queue_place *place);
