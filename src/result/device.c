#include "result/device.h"

#include "result/schema.h"

// The rows are in the order of the keys in a file.
// clang-format off
static const struct vb_field limits[] = {
    {VB_FIELD(vb_device_limits, workgroup, WHOLE)},
    {VB_FIELD(vb_device_limits, shared_bytes, WHOLE)},
    {VB_FIELD(vb_device_limits, storage_range, WHOLE)},
    {VB_FIELD(vb_device_limits, usable_bytes, WHOLE)},
    {VB_FIELD(vb_device_limits, subgroup, WHOLE)},
    {VB_FIELD(vb_device_limits, min_subgroup, WHOLE)},
    {VB_FIELD(vb_device_limits, max_subgroup, WHOLE)},
    {VB_FIELD(vb_device_limits, compute_units, WHOLE), .optional = true},
    {0},
};

static const struct vb_field queue_family[] = {
    {VB_FIELD(vb_queue_family, flags, TEXT)},
    {VB_FIELD(vb_queue_family, queues, WHOLE)},
    {VB_FIELD(vb_queue_family, timestamp_bits, WHOLE)},
    {0},
};

static const struct vb_field memory_type[] = {
    {VB_FIELD(vb_memory_type, flags, TEXT)},
    {VB_FIELD(vb_memory_type, heap, WHOLE)},
    {VB_FIELD(vb_memory_type, heap_bytes, WHOLE)},
    {0},
};

static const struct vb_field timestamps[] = {
    {VB_FIELD(vb_device_timestamps, bits, WHOLE)},
    {VB_FIELD(vb_device_timestamps, period_ns, NUMBER), VB_GIVEN(vb_device_timestamps, has_period)},
    {VB_FIELD_AS("empty_bracket_ns", vb_device_timestamps, query_pair_ns, NUMBER), .optional = true},
    {VB_FIELD(vb_device_timestamps, distrusted, TEXT), .optional = true},
    {0},
};

static const struct vb_field matrix[] = {
    {VB_FIELD(vb_device_matrix, type, TEXT)},
    {VB_FIELD(vb_device_matrix, m, WHOLE)},
    {VB_FIELD(vb_device_matrix, n, WHOLE)},
    {VB_FIELD(vb_device_matrix, k, WHOLE)},
    {0},
};

static const struct vb_field hardware[] = {
    {VB_FIELD(vb_device_hardware, architecture, TEXT), .optional = true},
    {VB_FIELD(vb_device_hardware, units, WHOLE), .optional = true},
    {VB_FIELD(vb_device_hardware, lanes, WHOLE), .optional = true},
    {VB_FIELD(vb_device_hardware, unit_name, TEXT), .optional = true},
    {VB_FIELD(vb_device_hardware, dual_issue, FLAG), .optional = true},
    {VB_FIELD(vb_device_hardware, core_mhz, NUMBER), .optional = true},
    {VB_FIELD(vb_device_hardware, bus_bits, WHOLE), .optional = true},
    {VB_FIELD(vb_device_hardware, transfers, WHOLE), .optional = true},
    {VB_FIELD(vb_device_hardware, memory_mhz, NUMBER), .optional = true},
    {VB_FIELD(vb_device_hardware, f32_limit, NUMBER), .optional = true},
    {VB_FIELD(vb_device_hardware, bandwidth_limit, NUMBER), .optional = true},
    {VB_FIELD(vb_device_hardware, f32_unknown, TEXT), .optional = true},
    {VB_FIELD(vb_device_hardware, bandwidth_unknown, TEXT), .optional = true},
    {0},
};

const struct vb_field vb_device_fields[] = {
    {VB_FIELD(vb_device_info, name, TEXT)},
    {VB_FIELD(vb_device_info, vendor, TEXT)},
    {VB_FIELD(vb_device_info, type, TEXT)},
    {VB_FIELD(vb_device_info, driver, TEXT)},
    {VB_FIELD(vb_device_info, card, TEXT), .optional = true},
    {VB_FIELD(vb_device_info, vendor_id, WHOLE)},
    {VB_FIELD(vb_device_info, device_id, WHOLE)},
    {VB_FIELD(vb_device_info, driver_id, WHOLE)},
    {VB_FIELD(vb_device_info, driver_version, WHOLE)},
    {VB_FIELD(vb_device_info, vulkan, TEXT)},
    {VB_FIELD(vb_device_info, loader, TEXT)},
    {VB_FIELD(vb_device_info, layers, LIST), .inner = &vb_string_element},
    {VB_FIELD(vb_device_info, limits, OBJECT), .inner = limits},
    {VB_FIELD(vb_device_info, features, LIST), .inner = &vb_string_element},
    {VB_FIELD(vb_device_info, queue_families, LIST), .inner = VB_STRUCT_ELEMENT(vb_queue_family, queue_family)},
    {VB_FIELD(vb_device_info, memory_types, LIST), .inner = VB_STRUCT_ELEMENT(vb_memory_type, memory_type)},
    {VB_FIELD(vb_device_info, memory_bytes, WHOLE), .optional = true},
    {VB_FIELD(vb_device_info, matrices, LIST), .inner = VB_STRUCT_ELEMENT(vb_device_matrix, matrix), .optional = true},
    {VB_FIELD(vb_device_info, hardware, OBJECT), .inner = hardware, .optional = true},
    {VB_FIELD(vb_device_info, sensors, OBJECT), .inner = vb_sensors_fields, .optional = true},
    {VB_FIELD(vb_device_info, failed_drivers, LIST), .inner = &vb_string_element, .optional = true},
    {VB_FIELD(vb_device_info, queue_family, WHOLE), VB_GIVEN(vb_device_info, has_queue_family)},
    {VB_FIELD(vb_device_info, wait, TEXT), .optional = true},
    {VB_FIELD(vb_device_info, timestamps, OBJECT), .inner = timestamps, .optional = true},
    {VB_FIELD(vb_device_info, uuid, TEXT), .optional = true},
    {VB_FIELD(vb_device_info, pci_address, TEXT), .optional = true},
    {VB_FIELD_AS("default", vb_device_info, is_default, FLAG), .optional = true},
    {VB_FIELD(vb_device_info, unusable, TEXT), .optional = true},
    {0},
};

const struct vb_field vb_device_list_fields[] = {
    {"devices", .type = VB_FIELD_LIST, .inner = VB_STRUCT_ELEMENT(vb_device_info, vb_device_fields)},
    {0},
};
// clang-format on

bool vb_device_is_software(const struct vb_device_info *device) {
    return !strcmp(device->type, "software");
}

void vb_device_info_free(struct vb_device_info *device) {
    vb_schema_free(vb_device_fields, device);
}

void vb_device_list_free(struct vb_device_list *devices) {
    vb_schema_free(vb_device_list_fields, devices);
}
