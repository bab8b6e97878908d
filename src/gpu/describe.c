#include "gpu/describe.h"

#include "result/json.h"

static json_t *vendor_json(uint32_t id) {
    static const struct {
        uint32_t id;
        const char *name;
    } vendors[] = {
        {VB_VENDOR_AMD, "AMD"},     {VB_VENDOR_NVIDIA, "NVIDIA"},
        {VB_VENDOR_INTEL, "Intel"}, {0x1010, "Imagination"},
        {0x106b, "Apple"},          {0x13b5, "Arm"},
        {0x1414, "Microsoft"},      {0x144d, "Samsung"},
        {0x14e4, "Broadcom"},       {0x1ae0, "Google"},
        {0x5143, "Qualcomm"},       {VK_VENDOR_ID_MESA, "Mesa"},
    };
    for (size_t i = 0; i < VB_COUNT(vendors); i++)
        if (vendors[i].id == id)
            return json_string(vendors[i].name);
    return json_sprintf("0x%04x", id);
}

static json_t *version_json(uint32_t version) {
    return json_sprintf("%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                        VK_API_VERSION_PATCH(version));
}

// The names of the low bits that are set, joined by spaces.
static json_t *flags_json(uint32_t flags, const char *const names[4]) {
    struct vb_text text = {0};
    for (uint32_t bit = 0; bit < 4; bit++)
        if (flags >> bit & 1)
            vb_text_add(&text, "%s%s", text.length ? " " : "", names[bit]);
    json_t *string = json_string(vb_text_string(&text));
    vb_text_free(&text);
    return string;
}

static json_t *memory_json(const VkPhysicalDeviceMemoryProperties *memory) {
    static const char *const names[] = {"device-local", "host-visible", "coherent", "cached"};
    json_t *types = json_array();
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        const VkMemoryType *type = &memory->memoryTypes[i];
        json_array_append_new(types, json_pack("{so si sI}", "flags", flags_json(type->propertyFlags, names),
                                               "heap", (int)type->heapIndex, "heap_bytes",
                                               (json_int_t)memory->memoryHeaps[type->heapIndex].size));
    }
    return types;
}

static json_t *families_json(const struct vb_physical *device) {
    static const char *const names[] = {"graphics", "compute", "transfer", "sparse"};
    json_t *families = json_array();
    for (uint32_t i = 0; i < device->family_count; i++) {
        const VkQueueFamilyProperties *family = &device->families[i];
        json_array_append_new(
            families, json_pack("{so si si}", "flags", flags_json(family->queueFlags, names), "queues",
                                (int)family->queueCount, "timestamp_bits", (int)family->timestampValidBits));
    }
    return families;
}

static json_t *layers_json(const struct vb_physical *device) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < device->layer_count; i++)
        json_array_append_new(names, vb_json_text(device->layers[i].layerName));
    return names;
}

static json_t *limits_json(const struct vb_caps *caps) {
    return json_pack("{sI sI sI sI sI sI sI so*}", "workgroup", (json_int_t)caps->max_invocations,
                     "shared_bytes", (json_int_t)caps->max_shared_bytes, "storage_range",
                     (json_int_t)caps->max_storage_range, "usable_bytes", (json_int_t)caps->memory,
                     "subgroup", (json_int_t)caps->subgroup_size, "min_subgroup",
                     (json_int_t)caps->min_subgroup_size, "max_subgroup", (json_int_t)caps->max_subgroup_size,
                     "compute_units", caps->compute_units ? json_integer(caps->compute_units) : NULL);
}

json_t *vb_describe_device(const struct vb_instance *instance, const struct vb_physical *device) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    json_t *features = json_array();
    for (size_t i = 0; i < VB_FIRST_FEATURE_ON_REQUEST; i++)
        if (device->caps.has[i])
            json_array_append_new(features, json_string(vb_feature_names[i]));
    // clang-format off
    return json_pack("{so so ss so sI sI sI sI so so so so so so so}",
                     "name", vb_json_text(properties->deviceName),
                     "vendor", vendor_json(properties->vendorID),
                     "type", vb_device_type_names[device->caps.type],
                     "driver", vb_json_text(device->driver),
                     "vendor_id", (json_int_t)properties->vendorID,
                     "device_id", (json_int_t)properties->deviceID,
                     "driver_id", (json_int_t)device->driver_id,
                     "driver_version", (json_int_t)properties->driverVersion,
                     "vulkan", version_json(properties->apiVersion),
                     "loader", version_json(instance->loader_version),
                     "layers", layers_json(device),
                     "limits", limits_json(&device->caps),
                     "features", features,
                     "queue_families", families_json(device),
                     "memory_types", memory_json(&device->memory));
    // clang-format on
}

json_t *vb_describe_devices(const struct vb_instance *instance) {
    struct vb_error ignored;
    const struct vb_physical *best = vb_instance_pick(instance, "", &ignored);
    json_t *list = json_array();
    for (uint32_t i = 0; i < instance->device_count; i++) {
        const struct vb_physical *device = &instance->devices[i];
        json_t *entry = vb_describe_device(instance, device);
        json_object_update_new(entry, json_pack("{si ss sb ss*}", "index", (int)i, "uuid", device->uuid,
                                                "default", device == best, "unusable", device->unusable));
        json_array_append_new(list, entry);
    }
    return list;
}
