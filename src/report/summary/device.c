// The top of the summary: what the device is, and the conditions of the run.
#include "report/summary/parts.h"

#include <inttypes.h>

static const char *named(const char *text) {
    return *text ? text : "unknown";
}

// Adds to a list whose entries are separated by commas.
static void append(struct vb_phrase *list, struct vb_phrase entry) {
    vb_phrase_join(list, ", ", entry.text);
}

static struct vb_phrase show_hardware(const struct vb_device_info *device) {
    const struct vb_device_hardware *hardware = &device->hardware;
    const struct vb_device_limits *limits = &device->limits;
    struct vb_phrase list = {""};
    // An older file has the size of the memory only in its memory types.
    uint64_t bytes = device->memory_bytes;
    for (size_t i = 0; !device->memory_bytes && i < device->memory_types.count; i++)
        if (strstr(device->memory_types.list[i].flags, "device"))
            bytes = VB_MAX(bytes, device->memory_types.list[i].heap_bytes);
    if (bytes >= VB_GIB)
        append(&list, vb_phrase("%.1f GiB of memory", (double)bytes / VB_GIB));
    else if (bytes)
        append(&list, vb_phrase("%.0f MiB of memory", (double)bytes / VB_MIB));
    if (hardware->units && hardware->unit_name[0])
        append(&list, vb_phrase("%" PRIu64 " %ss", hardware->units, hardware->unit_name));
    else if (limits->compute_units)
        append(&list, vb_phrase("%" PRIu64 " compute units", limits->compute_units));
    else if (list.text[0])
        append(&list, vb_phrase("compute units unknown"));
    if (limits->min_subgroup && limits->min_subgroup < limits->max_subgroup)
        append(&list,
               vb_phrase("subgroups of %" PRIu64 " to %" PRIu64, limits->min_subgroup, limits->max_subgroup));
    else if (limits->subgroup)
        append(&list, vb_phrase("subgroups of %" PRIu64, limits->subgroup));
    return list;
}

static struct vb_phrase show_types(const struct vb_device_info *device) {
    // Each type has the feature that it needs, if any.
    static const char *const types[][2] = {
        {"f64", "shaderFloat64"},
        {"f32"},
        {"f16", "shaderFloat16"},
        {"bf16", "shaderBFloat16Type"},
        {"f8", "shaderFloat8"},
        {"i64", "shaderInt64"},
        {"i32"},
        {"i16", "shaderInt16"},
        {"i8", "shaderInt8"},
    };
    struct vb_phrase list = {""};
    for (size_t t = 0; device->features.count && t < VB_COUNT(types); t++) {
        bool present = !types[t][1];
        for (size_t i = 0; !present && i < device->features.count; i++)
            present = !strcmp(device->features.list[i], types[t][1]);
        if (present)
            append(&list, vb_phrase("%s", types[t][0]));
    }
    return list;
}

static struct vb_phrase show_matrices(const struct vb_device_info *device) {
    struct vb_phrase list = {""};
    for (size_t i = 0; i < device->matrices.count; i++) {
        const struct vb_device_matrix *shape = &device->matrices.list[i];
        append(&list,
               vb_phrase("%s %" PRIu64 "x%" PRIu64 "x%" PRIu64, shape->type, shape->m, shape->n, shape->k));
    }
    if (list.text[0] || !device->features.count)
        return list;
    for (size_t i = 0; i < device->features.count; i++)
        if (!strcmp(device->features.list[i], "cooperativeMatrix"))
            return vb_phrase("cooperative matrices, whose shapes are not recorded");
    return vb_phrase("no cooperative matrices");
}

static struct vb_phrase show_limits(const struct vb_device_info *device) {
    const struct vb_device_hardware *hardware = &device->hardware;
    const struct vb_device_sensors *sensors = &device->sensors;
    struct vb_phrase list = {""};
    if (hardware->f32_limit > 0)
        append(&list, vb_phrase("f32 %s", vb_show_si(hardware->f32_limit, "FLOP/s").text));
    if (hardware->bandwidth_limit > 0)
        append(&list, vb_phrase("memory %s", vb_show_si(hardware->bandwidth_limit, "B/s").text));
    if (sensors->pcie_width && sensors->pcie_generation)
        append(&list,
               vb_phrase("PCIe %" PRIu64 ".0 x%" PRIu64, sensors->pcie_generation, sensors->pcie_width));
    if (sensors->power_limit_watts > 0)
        append(&list, vb_phrase("%.0f W", sensors->power_limit_watts));
    if (hardware->f32_limit <= 0 && hardware->f32_unknown[0])
        append(&list, vb_phrase("no f32 limit: %s", hardware->f32_unknown));
    else if (hardware->bandwidth_limit <= 0 && hardware->bandwidth_unknown[0])
        append(&list, vb_phrase("no memory limit: %s", hardware->bandwidth_unknown));
    return list;
}

static struct vb_phrase show_sensors(const struct vb_result *result) {
    struct vb_conditions_tally tally = vb_conditions_tally(result->records, result->record_count);
    struct vb_phrase list = vb_show_readings(&tally);
    for (size_t i = 0; i < result->record_count; i++) {
        if (result->records[i].details.energy.idle_watts > 0) {
            append(&list, vb_phrase("%.3g W when idle", result->records[i].details.energy.idle_watts));
            break;
        }
    }
    return list;
}

static void add_fact(struct vb_document *document, const struct vb_summary_layout *layout, const char *label,
                     struct vb_phrase fact) {
    if (fact.text[0])
        vb_document_field(document, VB_PLAIN, label, "%s",
                          vb_summary_clip(fact.text, layout->field_columns).text);
}

void vb_summary_add_device(struct vb_document *document, const struct vb_result *result,
                           const struct vb_summary_layout *layout) {
    const struct vb_header *header = &result->header;
    const struct vb_device_info *device = &header->device;
    add_fact(document, layout, "vkbench",
             vb_phrase("%s (%s), %s", named(header->tool.version), named(header->tool.commit),
                       named(header->started)));
    add_fact(document, layout, "Device",
             vb_phrase("%s, %s, %s", named(device->name), named(device->vendor), named(device->type)));
    add_fact(document, layout, "Driver",
             vb_phrase("%s, Vulkan %s", named(device->driver), named(device->vulkan)));
    add_fact(document, layout, "Hardware", show_hardware(device));
    add_fact(document, layout, "Types", show_types(device));
    add_fact(document, layout, "Matrices", show_matrices(device));
    add_fact(document, layout, "Limits", show_limits(device));
    add_fact(document, layout, "Sensors", show_sensors(result));
    struct vb_phrase sampling = vb_show_sampling(&header->sampling);
    if (header->tuning.cases.count)
        append(&sampling, vb_phrase("%zu tuned", header->tuning.cases.count));
    add_fact(document, layout, "Samples", sampling);
    add_fact(document, layout, "Labels", vb_show_labels(header));
}
