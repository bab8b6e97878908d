#include "base/system.h"
#include "cli/cli.h"
#include "cli/hardware.h"
#include "result/schema.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add_memory(struct vb_document *document, const struct vb_device_info *device) {
    vb_document_field(document, VB_PLAIN, "memory", "%s, of which a case may use %s",
                      vb_show_bytes(device->memory_bytes).text,
                      vb_show_bytes(device->limits.usable_bytes).text);
    for (size_t i = 0; i < device->memory_types.count; i++) {
        const struct vb_memory_type *type = &device->memory_types.list[i];
        vb_document_field(document, VB_PLAIN, NULL, "type %zu: %s, in heap %" PRIu64 " of %s", i,
                          type->flags[0] ? type->flags : "no flags", type->heap,
                          vb_show_bytes(type->heap_bytes).text);
    }
}

static bool has_feature(const struct vb_device_info *device, enum vb_feature feature) {
    for (size_t i = 0; i < device->features.count; i++)
        if (!strcmp(device->features.list[i], vb_feature_names[feature]))
            return true;
    return false;
}

static void add_capabilities(struct vb_document *document, const struct vb_device_info *device) {
    vb_document_field(
        document, VB_PLAIN, "numbers", "%sf32%s%s, i32%s%s%s",
        has_feature(device, VB_FLOAT_16) ? "f16, " : "", has_feature(device, VB_FLOAT_64) ? ", f64" : "",
        has_feature(device, VB_INT_16) ? ", i16" : "", has_feature(device, VB_INT_64) ? ", i64" : "",
        has_feature(device, VB_INTEGER_DOT) ? ", i8 dot products" : "",
        has_feature(device, VB_BFLOAT_16_DOT) ? ", bf16 dot products" : "");
    struct vb_text list = {0};
    for (size_t i = 0; i < device->matrices.count; i++) {
        const struct vb_device_matrix *matrix = &device->matrices.list[i];
        vb_text_add(&list, "%s%s %" PRIu64 "x%" PRIu64 "x%" PRIu64, i ? ", " : "", matrix->type, matrix->m,
                    matrix->n, matrix->k);
    }
    vb_document_field(document, VB_PLAIN, "matrices", "%s",
                      list.length ? vb_text_string(&list) : "none that this build can use");
    vb_document_discard(document, &list);
    for (size_t i = 0; i < device->features.count; i++)
        vb_text_add(&list, "%s%s", i ? ", " : "", device->features.list[i]);
    vb_document_field(document, VB_PLAIN, "features", "%s", list.length ? vb_text_string(&list) : "none");
    vb_document_discard(document, &list);
}

static void add_hardware(struct vb_document *document, const struct vb_device_info *device) {
    const struct vb_device_hardware *hardware = &device->hardware;
    if (hardware->units)
        vb_document_field(document, VB_PLAIN, "units", "%" PRIu64 " %ss%s%s", hardware->units,
                          hardware->unit_name, hardware->architecture[0] ? ", " : "", hardware->architecture);
    if (!vb_device_is_software(device))
        vb_cli_add_hardware_limits(document, hardware);
}

static void add_device(struct vb_document *document, size_t index, const struct vb_device_info *device) {
    const struct vb_device_limits *limits = &device->limits;
    vb_document_paragraph(document, VB_BOLD, "%zu  %s%s", index, device->name,
                          device->is_default ? "  (default)" : "");
    vb_document_field(document, VB_PLAIN, "type", "%s, by %s", device->type, device->vendor);
    if (device->unusable[0]) {
        vb_document_field(document, VB_RED, "unusable", "%s", device->unusable);
        return;
    }
    vb_document_field(document, VB_PLAIN, "driver", "%s, Vulkan %s", device->driver, device->vulkan);
    vb_document_field(document, VB_PLAIN, "UUID", "%s", device->uuid);
    if (device->pci_address[0])
        vb_document_field(document, VB_PLAIN, "PCI", "%s", device->pci_address);
    if (device->card[0])
        vb_document_field(document, VB_PLAIN, "card", "%s", device->card);
    vb_document_field(document, VB_PLAIN, "limits",
                      "subgroups of %" PRIu64 " (%" PRIu64 " to %" PRIu64 "), workgroups of %" PRIu64
                      ", %s of shared memory",
                      limits->subgroup, limits->min_subgroup, limits->max_subgroup, limits->workgroup,
                      vb_show_bytes(limits->shared_bytes).text);
    for (size_t i = 0; i < device->queue_families.count; i++) {
        const struct vb_queue_family *family = &device->queue_families.list[i];
        if (strstr(family->flags, "compute"))
            vb_document_field(document, VB_PLAIN, "queues",
                              "family %zu: %" PRIu64 " x %s, %" PRIu64 "-bit timestamps", i, family->queues,
                              family->flags, family->timestamp_bits);
    }
    add_memory(document, device);
    add_hardware(document, device);
    add_capabilities(document, device);
}

static void add_devices(struct vb_document *document, const struct vb_device_list *devices) {
    document->label_column = 3;
    document->text_column = 14;
    for (size_t i = 0; i < devices->count; i++) {
        if (i)
            vb_document_add(document, (struct vb_block){VB_SPACE});
        add_device(document, i, &devices->list[i]);
    }
}

static void add_json(struct vb_text *text, const struct vb_device_list *devices) {
    json_t *json = vb_schema_write(vb_device_list_fields, devices, NULL);
    char *dump = json ? json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    if (dump)
        vb_text_add(text, "%s\n", dump);
    else
        text->failed = true;
    free(dump);
    json_decref(json);
}

// Says why a device that the user expects may be missing from the list.
static void note_missing_drivers(const struct vb_device_list *devices) {
    bool has_nvidia = false;
    for (size_t i = 0; i < devices->count; i++)
        has_nvidia |= devices->list[i].vendor_id == VB_VENDOR_NVIDIA;
    // Every device has the same list.
    for (size_t i = 0; devices->count && i < devices->list->failed_drivers.count; i++)
        vb_cli_note("a Vulkan driver did not load: %s", devices->list->failed_drivers.list[i]);
    if (!has_nvidia && vb_host_describe().has_nvidia_driver)
        vb_cli_note("%s", VB_NVIDIA_ADVICE);
}

bool vb_cli_devices(struct vb_cli *cli) {
    enum { FORMAT_TABLE, FORMAT_JSON };
    static const char *const formats[] = {[FORMAT_TABLE] = "table", [FORMAT_JSON] = "json", NULL};
    if (!vb_options_format(cli->options, formats, &cli->format, &cli->error))
        return false;
    struct vb_device_list devices;
    bool ok = vb_run_list_devices(&cli->options->config, &devices, &cli->error);
    if (ok && cli->format == FORMAT_JSON)
        add_json(&cli->out.text, &devices);
    else if (ok)
        add_devices(&cli->out, &devices);
    if (ok)
        note_missing_drivers(&devices);
    vb_device_list_free(&devices);
    return ok;
}
