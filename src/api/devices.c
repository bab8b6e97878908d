#include "api/call.h"

#include <stdlib.h>

// By its UUID where that is its own, because indices shift when an earlier device is lost.
static struct vb_word selector_of(const json_t *devices, size_t index) {
    const json_t *uuid = json_object_get(json_array_get(devices, index), "uuid");
    struct vb_word selector;
    size_t owners = 0;
    for (size_t i = 0; i < json_array_size(devices); i++)
        owners += (size_t)json_equal(uuid, json_object_get(json_array_get(devices, i), "uuid"));
    if (owners == 1 && json_string_length(uuid))
        VB_COPY(selector.text, json_string_value(uuid));
    else
        VB_FORMAT(selector.text, "%zu", index);
    return selector;
}

static bool list(struct vkbench_devices *devices, const struct vkbench_options *options,
                 struct vb_error *error) {
    struct vb_caller caller;
    struct vb_client client;
    if (vb_caller_take(&caller, options, error) && vb_caller_client(&caller, &client, error))
        devices->list = vb_client_list_devices(&client, error);
    vb_locale_leave(&caller.locale);
    if (!devices->list)
        return false;
    size_t count = json_array_size(devices->list);
    devices->selectors = calloc(count + 1, sizeof *devices->selectors);
    for (size_t i = 0; devices->selectors && i < count; i++)
        devices->selectors[i] = selector_of(devices->list, i);
    return devices->selectors || vb_fail_memory(error);
}

enum vkbench_status vkbench_devices_list(const struct vkbench_options *options,
                                         struct vkbench_devices **devices, struct vkbench_error *error) {
    if (!devices)
        return vb_api_missing("devices", error);
    struct vb_error cause;
    struct vkbench_devices *made = calloc(1, sizeof *made);
    bool ok = made ? list(made, options, &cause) : vb_fail_memory(&cause);
    if (!ok)
        vkbench_devices_free(made);
    *devices = ok ? made : NULL;
    return vb_api_return(ok, &cause, error);
}

enum vkbench_status vkbench_devices_get(const struct vkbench_devices *devices, size_t index,
                                        struct vkbench_device *device, struct vkbench_error *error) {
    if (!devices)
        return vb_api_missing("devices", error);
    const json_t *entry = json_array_get(devices->list, index);
    struct vkbench_device ours = {
        .name = vb_api_text(entry, "name"),
        .vendor = vb_api_text(entry, "vendor"),
        .driver = vb_api_text(entry, "driver"),
        .uuid = vb_api_text(entry, "uuid"),
        .type = vb_api_text(entry, "type"),
        .selector = entry ? devices->selectors[index].text : NULL,
        .unusable = json_string_value(json_object_get(entry, "unusable")),
        .vendor_id = (uint32_t)json_integer_value(json_object_get(entry, "vendor_id")),
        .is_default = json_is_true(json_object_get(entry, "default")),
    };
    return vb_api_give(device, entry ? &ours : NULL, sizeof ours, "device", index, error);
}

void vkbench_devices_free(struct vkbench_devices *devices) {
    if (!devices)
        return;
    json_decref(devices->list);
    free(devices->selectors);
    free(devices);
}
