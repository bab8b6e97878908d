#include "gpu/instance.h"

#include "gpu/card.h"
#include "gpu/drivers.h"
#include "gpu/hardware.h"

#include <stdlib.h>
#include <string.h>

static void name_vendor(struct vb_device_info *info, uint32_t id) {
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
    VB_FORMAT(info->vendor, "0x%04x", id);
    for (size_t i = 0; i < VB_COUNT(vendors); i++)
        if (vendors[i].id == id)
            VB_COPY(info->vendor, vendors[i].name);
}

static struct vb_word show_version(uint32_t version) {
    struct vb_word word;
    VB_FORMAT(word.text, "%u.%u.%u", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
              VK_API_VERSION_PATCH(version));
    return word;
}

// Joins the names of the low bits that are set with spaces.
static struct vb_word show_flags(uint32_t flags, const char *const names[4]) {
    struct vb_word word = {""};
    for (uint32_t bit = 0; bit < 4; bit++)
        if (flags >> bit & 1)
            VB_EXTEND(word.text, "%s%s", word.text[0] ? " " : "", names[bit]);
    return word;
}

static const char *const memory_flag_names[] = {"device-local", "host-visible", "coherent", "cached"};

struct vb_word vb_show_memory_flags(VkMemoryPropertyFlags flags) {
    struct vb_word word = show_flags(flags, memory_flag_names);
    if (!word.text[0])
        VB_COPY(word.text, "no flags");
    return word;
}

static bool describe_matrices(struct vb_device_info *info, const struct vb_caps *caps) {
    static const char *const names[VB_MATRIX_TYPE_COUNT] = {
        [VB_MATRIX_F16] = "f16",   [VB_MATRIX_I8] = "i8",     [VB_MATRIX_BF16] = "bf16",
        [VB_MATRIX_E4M3] = "e4m3", [VB_MATRIX_E5M2] = "e5m2", [VB_MATRIX_F16_SUMS] = "f16 sums",
    };
    for (size_t type = 0; type < VB_MATRIX_TYPE_COUNT; type++) {
        struct vb_matrix_shape shape = caps->subgroup_matrix[type];
        if (!shape.m)
            continue;
        struct vb_device_matrix *matrix = VB_LIST_ADD(info->matrices);
        if (!matrix)
            return false;
        *matrix = (struct vb_device_matrix){.m = shape.m, .n = shape.n, .k = shape.k};
        VB_COPY(matrix->type, names[type]);
    }
    return true;
}

static void describe_hardware(struct vb_device_info *info, const struct vb_physical *device) {
    struct vb_drm_chip chip = {VB_DRM_UNKNOWN};
    if (device->has_drm_node)
        chip = vb_drm_describe(device->drm_minor);
    vb_hardware_describe(info, &chip, device->fma_rate);
}

static bool describe_memory(struct vb_device_info *info, const VkPhysicalDeviceMemoryProperties *memory) {
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++)
        if (memory->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info->memory_bytes = VB_MAX(info->memory_bytes, memory->memoryHeaps[i].size);
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        struct vb_memory_type *type = VB_LIST_ADD(info->memory_types);
        if (!type)
            return false;
        VB_COPY(type->flags, show_flags(memory->memoryTypes[i].propertyFlags, memory_flag_names).text);
        type->heap = memory->memoryTypes[i].heapIndex;
        type->heap_bytes = memory->memoryHeaps[type->heap].size;
    }
    return true;
}

static bool describe_queue_families(struct vb_device_info *info, const struct vb_physical *device) {
    static const char *const names[] = {"graphics", "compute", "transfer", "sparse"};
    for (uint32_t i = 0; i < device->family_count; i++) {
        struct vb_queue_family *family = VB_LIST_ADD(info->queue_families);
        if (!family)
            return false;
        VB_COPY(family->flags, show_flags(device->families[i].queueFlags, names).text);
        family->queues = device->families[i].queueCount;
        family->timestamp_bits = device->families[i].timestampValidBits;
    }
    return true;
}

bool vb_describe_device(struct vb_device_info *info, const struct vb_instance *instance,
                        const struct vb_physical *device) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    const struct vb_caps *caps = &device->caps;
    *info = (struct vb_device_info){
        .vendor_id = properties->vendorID,
        .device_id = properties->deviceID,
        .driver_id = (uint64_t)device->driver_id,
        .driver_version = properties->driverVersion,
        .limits.workgroup = caps->max_invocations,
        .limits.shared_bytes = caps->max_shared_bytes,
        .limits.storage_range = caps->max_storage_range,
        .limits.usable_bytes = caps->memory,
        .limits.subgroup = caps->subgroup_size,
        .limits.min_subgroup = caps->min_subgroup_size,
        .limits.max_subgroup = caps->max_subgroup_size,
        .limits.compute_units = caps->compute_units,
    };
    VB_COPY(info->name, properties->deviceName);
    // Asahi's driver gives Mesa's vendor ID, because Apple's GPUs are not PCI devices. Old headers lack its
    // name.
    enum { HONEYKRISP_DRIVER = 26, APPLE = 0x106b };
    name_vendor(info, (int)device->driver_id == HONEYKRISP_DRIVER ? APPLE : properties->vendorID);
    VB_COPY(info->type, vb_device_type_names[caps->type]);
    VB_COPY(info->driver, device->driver);
    VB_COPY(info->card, vb_card_identify(instance->devices, device).text);
    VB_COPY(info->vulkan, show_version(properties->apiVersion).text);
    VB_COPY(info->loader, show_version(instance->loader_version).text);
    describe_hardware(info, device);
    bool ok = describe_memory(info, &device->memory);
    ok &= describe_matrices(info, caps);
    ok &= vb_find_failed_drivers(&info->failed_drivers);
    ok &= describe_queue_families(info, device);
    for (uint32_t i = 0; i < device->layer_count; i++)
        ok &= vb_string_list_add(&info->layers, "%s", device->layers[i].layerName);
    for (size_t i = 0; i < VB_FIRST_FEATURE_ON_REQUEST; i++)
        if (caps->has[i])
            ok &= vb_string_list_add(&info->features, "%s", vb_feature_names[i]);
    return ok;
}

bool vb_describe_devices(struct vb_device_list *devices, const struct vb_instance *instance) {
    struct vb_error ignored;
    const struct vb_physical *best = vb_instance_pick(instance, "", &ignored);
    *devices = (struct vb_device_list){calloc(instance->device_count + 1, sizeof *devices->list)};
    bool ok = devices->list != NULL;
    while (ok && devices->count < instance->device_count) {
        const struct vb_physical *device = &instance->devices[devices->count];
        struct vb_device_info *info = &devices->list[devices->count++];
        ok = vb_describe_device(info, instance, device);
        VB_COPY(info->uuid, device->uuid);
        VB_COPY(info->pci_address, device->pci_address);
        VB_COPY(info->unusable, device->unusable ? device->unusable : "");
        info->is_default = device == best;
    }
    return ok;
}
