#include "report/views.h"

#include <inttypes.h>
#include <string.h>

static const char *named(const char *text) {
    return *text ? text : "unknown";
}

VB_PRINTF(4, 5)
static void add_field(struct vb_document *document, enum vb_style style, const char *label,
                      const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    vb_document_item(document, (struct vb_item){label, text, .field = true, .style = style});
}

static void add_warnings(struct vb_document *document, const struct vb_device_info *device) {
    if (vb_device_is_software(device))
        add_field(document, VB_YELLOW, "Note",
                  "This is a software device: the figures describe a CPU, not a GPU.");
    if (device->timestamps.distrusted[0])
        add_field(document, VB_YELLOW, "Note", "Execution is timed by the host's clock, because %s.",
                  device->timestamps.distrusted);
    for (size_t i = 0; i < device->layers.count; i++)
        if (strstr(device->layers.list[i], "validation"))
            add_field(document, VB_YELLOW, "Note", "%s is active, and slows every call.",
                      device->layers.list[i]);
}

void vb_view_run_header(struct vb_document *document, const struct vb_result *result) {
    const struct vb_header *header = &result->header;
    const struct vb_device_info *device = &header->device;
    const struct vb_sampling *sampling = &header->sampling;
    add_field(document, VB_PLAIN, "vkbench", "%s (%s), %s", named(header->tool.version),
              named(header->tool.commit), named(header->started));
    add_field(document, VB_BOLD, "Device", "%s, %s, %s", named(device->name), named(device->vendor),
              named(device->type));
    if (device->has_queue_family)
        add_field(document, VB_PLAIN, "Driver", "%s, Vulkan %s, queue family %" PRIu64, named(device->driver),
                  named(device->vulkan), device->queue_family);
    else
        add_field(document, VB_PLAIN, "Driver", "%s", named(device->driver));
    if (sampling->rounds > 0 && sampling->samples > 0)
        add_field(document, VB_PLAIN, "Samples", "%" PRIu64 " x %" PRIu64 " a case%s%s", sampling->rounds,
                  sampling->samples, sampling->cold_cache ? ", with cold data caches" : "",
                  sampling->pipeline_cache ? ", with no cold compiles (--pipeline-cache)" : "");
    size_t tuned = header->tuning.cases.count;
    if (tuned)
        add_field(document, VB_PLAIN, "Tuning", "%zu case%s, from %s", tuned, tuned == 1 ? "" : "s",
                  named(header->tuning.file));
    add_warnings(document, device);
}
