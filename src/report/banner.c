#include "report/banner.h"

#include "report/report.h"

#include <inttypes.h>
#include <string.h>

enum { INDENT = 9, LINE_SIZE = 2048 };

static const char *named(const char *text) {
    return *text ? text : "unknown";
}

static void add_warnings(const struct vb_result *result, vb_banner_line *add, void *context) {
    char line[LINE_SIZE];
    if (vb_device_is_software(&result->header.device))
        add(context, VB_YELLOW, "Note", "This is a software device: the figures describe a CPU, not a GPU.");
    const char *distrust = result->header.device.timestamps.distrusted;
    if (distrust[0]) {
        VB_FORMAT(line, "Execution is timed by the host's clock, because %s.", distrust);
        add(context, VB_YELLOW, "Note", line);
    }
    for (size_t i = 0; i < result->header.device.layers.count; i++) {
        const char *name = result->header.device.layers.list[i];
        if (strstr(name, "validation")) {
            VB_FORMAT(line, "%s is active, and slows every call.", name);
            add(context, VB_YELLOW, "Note", line);
        }
    }
}

void vb_banner_lines(const struct vb_result *result, vb_banner_line *add, void *context) {
    char line[LINE_SIZE];
    VB_FORMAT(line, "%s (%s), %s", named(result->header.tool.version), named(result->header.tool.commit),
              named(result->header.started));
    add(context, VB_PLAIN, "vkbench", line);
    VB_FORMAT(line, "%s, %s, %s", named(result->header.device.name), named(result->header.device.vendor),
              named(result->header.device.type));
    add(context, VB_BOLD, "Device", line);
    if (result->header.device.has_queue_family)
        VB_FORMAT(line, "%s, Vulkan %s, queue family %" PRIu64, named(result->header.device.driver),
                  named(result->header.device.vulkan), result->header.device.queue_family);
    else
        VB_COPY(line, named(result->header.device.driver));
    add(context, VB_PLAIN, "Driver", line);
    if (result->header.sampling.rounds > 0 && result->header.sampling.samples > 0) {
        VB_FORMAT(line, "%" PRIu64 " x %" PRIu64 " a case%s%s", result->header.sampling.rounds,
                  result->header.sampling.samples,
                  result->header.sampling.cold_cache ? ", with cold data caches" : "",
                  result->header.sampling.pipeline_cache ? ", with no cold compiles (--pipeline-cache)" : "");
        add(context, VB_PLAIN, "Samples", line);
    }
    size_t tuned = result->header.tuning.cases.count;
    if (tuned) {
        VB_FORMAT(line, "%zu case%s, from %s", tuned, tuned == 1 ? "" : "s",
                  named(result->header.tuning.file));
        add(context, VB_PLAIN, "Tuning", line);
    }
    add_warnings(result, add, context);
}

static void add_to_page(void *page, enum vb_style style, const char *label, const char *text) {
    vb_page_paragraph(page, style, label, INDENT, "%s", text);
}

void vb_report_banner(struct vb_page *page, const struct vb_result *result) {
    vb_banner_lines(result, add_to_page, page);
}
