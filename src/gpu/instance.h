// The loader, the instance, and the choice among its devices.
#pragma once

#include "gpu/physical.h"

struct vb_instance {
    VkInstance handle;
    uint32_t loader_version;
    struct vb_physical *devices;
    uint32_t device_count;
};

// These fail with VB_ERR_NO_DEVICE, and say what to install.
bool vb_loader_open(struct vb_error *error);
bool vb_instance_create(struct vb_instance *instance, struct vb_error *error);

void vb_instance_destroy(struct vb_instance *instance);

// `wanted` is an index, a UUID, or part of a name or driver. Empty picks the best kind of device.
const struct vb_physical *vb_instance_pick(const struct vb_instance *instance, const char *wanted,
                                           struct vb_error *error);
