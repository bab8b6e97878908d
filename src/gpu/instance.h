// The loader, the instance, and the choice among its devices.
#pragma once

#include "gpu/physical.h"
#include "result/header.h"

struct vb_instance {
    VkInstance handle;
    uint32_t loader_version;
    struct vb_physical *devices;
    uint32_t device_count;
};

// Both fail with VB_ERR_NO_DEVICE and a message that says what to install. The second calls the first.
bool vb_loader_open(struct vb_error *error);
bool vb_instance_create(struct vb_instance *instance, struct vb_error *error);

void vb_instance_destroy(struct vb_instance *instance);

// Returns the device that `wanted` names by its index, its UUID, or a part of its name or its driver's. An
// empty string picks the default device. The instance owns the result.
const struct vb_physical *vb_instance_pick(const struct vb_instance *instance, const char *wanted,
                                           struct vb_error *error);

// Names the flags of a memory type, such as "device-local host-visible".
struct vb_word vb_show_memory_flags(VkMemoryPropertyFlags flags);

// These describe devices for a result's header, and for `vkbench devices`, which also has each one's UUID and
// the default. They return false if memory ran out. The caller frees what was filled in, either way.
bool vb_describe_device(struct vb_device_info *info, const struct vb_instance *instance,
                        const struct vb_physical *device);
bool vb_describe_devices(struct vb_device_list *devices, const struct vb_instance *instance);
