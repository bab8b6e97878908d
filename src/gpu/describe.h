// Describes devices for a result's header, and for the list that `vkbench devices` prints.
#pragma once

#include "gpu/instance.h"
#include "result/header.h"

// Each returns false if memory ran out. The caller frees what was filled in, either way.
bool vb_describe_device(struct vb_device_info *info, const struct vb_instance *instance,
                        const struct vb_physical *device);

// These also have what a result leaves out: each one's UUID, and which of them is the default.
bool vb_describe_devices(struct vb_device_list *devices, const struct vb_instance *instance);
