#include "report/report.h"

#include <string.h>

enum { INDENT = 9 };

static double number(const struct vb_result *result, const char *section, const char *key) {
    return json_number_value(vb_result_value(result, section, key));
}

static void add_warnings(struct vb_page *page, const struct vb_result *result) {
    if (!strcmp(vb_result_string(result, "device", "type"), "software"))
        vb_page_paragraph(page, VB_YELLOW, "Note", INDENT,
                          "This is a software device: the figures describe a CPU, not a GPU.");
    const char *distrust =
        json_string_value(json_object_get(vb_result_value(result, "device", "timestamps"), "distrusted"));
    if (distrust)
        vb_page_paragraph(page, VB_YELLOW, "Note", INDENT,
                          "Execution is timed by the host's clock, because %s.", distrust);
    const json_t *layers = vb_result_value(result, "device", "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const char *name = json_string_value(json_array_get(layers, i));
        if (name && strstr(name, "validation"))
            vb_page_paragraph(page, VB_YELLOW, "Note", INDENT, "%s is active, and slows every call.", name);
    }
}

void vb_report_banner(struct vb_page *page, const struct vb_result *result) {
    vb_page_paragraph(page, VB_PLAIN, "vkbench", INDENT, "%s (%s), %s",
                      vb_result_string(result, "tool", "version"), vb_result_string(result, "tool", "commit"),
                      vb_result_string(result, NULL, "started"));
    vb_page_paragraph(
        page, VB_BOLD, "Device", INDENT, "%s, %s, %s", vb_result_string(result, "device", "name"),
        vb_result_string(result, "device", "vendor"), vb_result_string(result, "device", "type"));
    if (vb_result_value(result, "device", "queue_family"))
        vb_page_paragraph(page, VB_PLAIN, "Driver", INDENT, "%s, Vulkan %s, queue family %.0f",
                          vb_result_string(result, "device", "driver"),
                          vb_result_string(result, "device", "vulkan"),
                          number(result, "device", "queue_family"));
    else
        vb_page_paragraph(page, VB_PLAIN, "Driver", INDENT, "%s",
                          vb_result_string(result, "device", "driver"));
    if (number(result, "sampling", "rounds") > 0)
        vb_page_paragraph(
            page, VB_PLAIN, "Samples", INDENT, "%.0f x %.0f a case%s%s", number(result, "sampling", "rounds"),
            number(result, "sampling", "samples"),
            json_is_true(vb_result_value(result, "sampling", "cold_cache")) ? ", with cold data caches" : "",
            json_is_true(vb_result_value(result, "sampling", "pipeline_cache"))
                ? ", with no cold compiles (--pipeline-cache)"
                : "");
    add_warnings(page, result);
}
