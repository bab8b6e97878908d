#include "api/call.h"
#include "runner/schedule/run.h"

#include <stdlib.h>

enum vkbench_status vkbench_devices_list(const struct vkbench_options *options,
                                         struct vkbench_devices **devices, struct vkbench_error *error) {
    if (!devices)
        return vb_api_missing("devices", error);
    struct vb_api_call call;
    struct vkbench_devices *made = vb_api_begin(&call, sizeof *made);
    bool ok = made && vb_api_take_options(&call, options);
    ok = ok && vb_api_find_worker(&call);
    ok = ok && vb_run_list_devices(&call.config, &made->devices, &call.error);
    if (!ok)
        vkbench_devices_free(made);
    *devices = ok ? made : NULL;
    return vb_api_end(&call, ok, error);
}

enum vkbench_status vkbench_devices_get(const struct vkbench_devices *devices, size_t index,
                                        struct vkbench_device *device, struct vkbench_error *error) {
    if (!devices)
        return vb_api_missing("devices", error);
    if (index >= devices->devices.count)
        return vb_api_give(device, NULL, 0, "device", index, error);
    const struct vb_device_info *info = &devices->devices.list[index];
    struct vkbench_device ours = {
        .name = info->name,
        .vendor = info->vendor,
        .driver = info->driver,
        .uuid = info->uuid,
        .type = info->type,
        .selector = info->selector,
        .unusable = info->unusable[0] ? info->unusable : NULL,
        .vendor_id = (uint32_t)info->vendor_id,
        .is_default = info->is_default,
    };
    return vb_api_give(device, &ours, sizeof ours, "device", index, error);
}

void vkbench_devices_free(struct vkbench_devices *devices) {
    if (devices)
        vb_device_list_free(&devices->devices);
    free(devices);
}
