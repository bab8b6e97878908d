#include "base/system.h"
#include "cli/cli.h"

#include <inttypes.h>
#include <string.h>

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
}

bool vb_cli_devices(struct vb_cli *cli) {
    struct vb_device_list devices;
    bool ok = vb_run_list_devices(&cli->options->config, &devices, &cli->error);
    bool has_nvidia = false;
    cli->out.label_column = 3;
    cli->out.text_column = 13;
    for (size_t i = 0; ok && i < devices.count; i++) {
        add_device(&cli->out, i, &devices.list[i]);
        has_nvidia |= devices.list[i].vendor_id == VB_VENDOR_NVIDIA;
    }
    vb_device_list_free(&devices);
    if (ok && !has_nvidia && vb_host_describe().has_nvidia_driver)
        vb_cli_note("%s", VB_NVIDIA_ADVICE);
    return ok;
}
