#include "report/banner.h"

#include "report/report.h"

#include <string.h>

enum { INDENT = 9, LINE_SIZE = 2048 };

static const char *named(const struct vb_result *result, const char *section, const char *key) {
    const char *text = vb_result_string(result, section, key);
    return *text ? text : "unknown";
}

static void add_warnings(const struct vb_result *result, vb_banner_line *add, void *context) {
    char line[LINE_SIZE];
    if (!strcmp(vb_result_string(result, "device", "type"), "software"))
        add(context, VB_YELLOW, "Note", "This is a software device: the figures describe a CPU, not a GPU.");
    const char *distrust =
        json_string_value(json_object_get(vb_result_value(result, "device", "timestamps"), "distrusted"));
    if (distrust) {
        VB_FORMAT(line, "Execution is timed by the host's clock, because %s.", distrust);
        add(context, VB_YELLOW, "Note", line);
    }
    const json_t *layers = vb_result_value(result, "device", "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const char *name = json_string_value(json_array_get(layers, i));
        if (name && strstr(name, "validation")) {
            VB_FORMAT(line, "%s is active, and slows every call.", name);
            add(context, VB_YELLOW, "Note", line);
        }
    }
}

void vb_banner_lines(const struct vb_result *result, vb_banner_line *add, void *context) {
    char line[LINE_SIZE];
    VB_FORMAT(line, "%s (%s), %s", named(result, "tool", "version"), named(result, "tool", "commit"),
              named(result, NULL, "started"));
    add(context, VB_PLAIN, "vkbench", line);
    VB_FORMAT(line, "%s, %s, %s", named(result, "device", "name"), named(result, "device", "vendor"),
              named(result, "device", "type"));
    add(context, VB_BOLD, "Device", line);
    if (json_is_number(vb_result_value(result, "device", "queue_family")))
        VB_FORMAT(line, "%s, Vulkan %s, queue family %g", named(result, "device", "driver"),
                  named(result, "device", "vulkan"), vb_result_number(result, "device", "queue_family"));
    else
        VB_COPY(line, named(result, "device", "driver"));
    add(context, VB_PLAIN, "Driver", line);
    if (vb_result_number(result, "sampling", "rounds") > 0 &&
        vb_result_number(result, "sampling", "samples") > 0) {
        VB_FORMAT(line, "%g x %g a case%s%s", vb_result_number(result, "sampling", "rounds"),
                  vb_result_number(result, "sampling", "samples"),
                  json_is_true(vb_result_value(result, "sampling", "cold_cache")) ? ", with cold data caches"
                                                                                  : "",
                  json_is_true(vb_result_value(result, "sampling", "pipeline_cache"))
                      ? ", with no cold compiles (--pipeline-cache)"
                      : "");
        add(context, VB_PLAIN, "Samples", line);
    }
    size_t tuned = json_array_size(vb_result_value(result, "tuning", "cases"));
    if (tuned) {
        VB_FORMAT(line, "%zu case%s, from %s", tuned, tuned == 1 ? "" : "s", named(result, "tuning", "file"));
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
