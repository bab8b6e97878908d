#include "cli/hardware.h"

#include <inttypes.h>

void vb_cli_add_hardware_limits(struct vb_document *document, const struct vb_device_hardware *hardware) {
    if (hardware->f32_limit > 0)
        vb_document_field(
            document, VB_PLAIN, "f32 limit", "%s = %" PRIu64 " %ss x %" PRIu64 " lanes%s x 2 FLOP x %.0f MHz",
            vb_show_si(hardware->f32_limit, "FLOP/s").text, hardware->units, hardware->unit_name,
            hardware->lanes, hardware->dual_issue ? " with dual issue" : "", hardware->core_mhz);
    else
        vb_document_field(document, VB_PLAIN, "f32 limit", "unknown: %s", hardware->f32_unknown);
    if (hardware->bandwidth_limit > 0)
        vb_document_field(document, VB_PLAIN, "bus limit",
                          "%s = %" PRIu64 " bits / 8 x %" PRIu64 " transfers x %.0f MHz",
                          vb_show_si(hardware->bandwidth_limit, "B/s").text, hardware->bus_bits,
                          hardware->transfers, hardware->memory_mhz);
    else
        vb_document_field(document, VB_PLAIN, "bus limit", "unknown: %s", hardware->bandwidth_unknown);
}
