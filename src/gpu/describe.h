// Devices as JSON: the "device" of a result file, and the list that `vkbench devices` prints.
#pragma once

#include "gpu/instance.h"

#include <jansson.h>

json_t *vb_describe_device(const struct vb_instance *instance, const struct vb_physical *device);

// With each one's index and UUID, which a result leaves out, and which of them is the default.
json_t *vb_describe_devices(const struct vb_instance *instance);
