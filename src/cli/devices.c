#include "base/system.h"
#include "cli/cli.h"

#include <string.h>

enum { INDENT = 13 };

static int integer(const json_t *object, const char *key) {
    return (int)json_integer_value(json_object_get(object, key));
}

static void add_device(struct vb_page *page, const json_t *device) {
    const json_t *limits = json_object_get(device, "limits"),
                 *families = json_object_get(device, "queue_families");
    vb_page_paragraph(page, VB_BOLD, "", 0, "%d  %s%s", integer(device, "index"), vb_api_text(device, "name"),
                      json_is_true(json_object_get(device, "default")) ? "  (default)" : "");
    vb_page_paragraph(page, VB_PLAIN, "   type", INDENT, "%s, by %s", vb_api_text(device, "type"),
                      vb_api_text(device, "vendor"));
    if (json_object_get(device, "unusable")) {
        vb_page_paragraph(page, VB_RED, "   unusable", INDENT, "%s", vb_api_text(device, "unusable"));
        return;
    }
    vb_page_paragraph(page, VB_PLAIN, "   driver", INDENT, "%s, Vulkan %s", vb_api_text(device, "driver"),
                      vb_api_text(device, "vulkan"));
    vb_page_paragraph(page, VB_PLAIN, "   UUID", INDENT, "%s", vb_api_text(device, "uuid"));
    vb_page_paragraph(page, VB_PLAIN, "   limits", INDENT,
                      "subgroups of %d (%d to %d), workgroups of %d, %s of shared memory",
                      integer(limits, "subgroup"), integer(limits, "min_subgroup"),
                      integer(limits, "max_subgroup"), integer(limits, "workgroup"),
                      vb_show_bytes((uint64_t)integer(limits, "shared_bytes")).text);
    for (size_t i = 0; i < json_array_size(families); i++) {
        const json_t *family = json_array_get(families, i);
        if (strstr(vb_api_text(family, "flags"), "compute"))
            vb_page_paragraph(page, VB_PLAIN, "   queues", INDENT, "family %zu: %d x %s, %d-bit timestamps",
                              i, integer(family, "queues"), vb_api_text(family, "flags"),
                              integer(family, "timestamp_bits"));
    }
}

int vb_cli_devices(const struct vb_options *options) {
    struct vkbench_options given = vb_cli_options(options);
    struct vkbench_devices *handle;
    struct vkbench_error error;
    if (vkbench_devices_list(&given, &handle, &error))
        return vb_cli_report_error(&error);
    const json_t *devices = handle->list;
    struct vb_page page = vb_cli_page(stdout);
    bool has_nvidia = false;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        add_device(&page, json_array_get(devices, i));
        has_nvidia |= integer(json_array_get(devices, i), "vendor_id") == VB_VENDOR_NVIDIA;
    }
    vkbench_devices_free(handle);
    if (!has_nvidia && vb_host_describe().has_nvidia_driver)
        fprintf(stderr, "vkbench: %s\n", VB_NVIDIA_ADVICE);
    return vb_cli_print(&page, stdout);
}
