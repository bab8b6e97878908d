// The table of devices, which says which run stands for each.
#include "report/figures.h"
#include "report/overview/parts.h"

#include <string.h>

static const char *stated(const char *text) {
    return *text ? text : "not stated";
}

// Adds the cell with this note, and empties the note.
static void add_noted(struct vb_document *document, struct vb_cell cell, struct vb_text *note) {
    cell.note = note->length ? note->data : NULL;
    vb_table_add(document, cell);
    vb_document_discard(document, note);
}

static void add_run(struct vb_document *document, const struct vb_report_model_device *device) {
    static const char *const tags[VB_RUN_FULL + 1] = {[VB_RUN_INTERRUPTED] = "interrupted",
                                                      [VB_RUN_FILTERED] = "filtered",
                                                      [VB_RUN_QUICK] = "quick",
                                                      [VB_RUN_COLD] = "cold-cache"};
    const char *started = device->history[device->shown_index].started;
    struct vb_cell cell = vb_cell_text("%s", *started ? started : "undated");
    if (strlen(started) == strlen("2026-01-31T12:00:00Z") && started[10] == 'T')
        cell = vb_cell_text("%.10s %.8s UTC", started, started + 11);
    cell.tag = tags[device->kind];
    struct vb_text note = {0};
    if (device->kind == VB_RUN_FULL)
        vb_text_add(&note, "its newest full run");
    else if (device->kind == VB_RUN_MAYBE_FULL)
        vb_text_add(&note, "its newest run that may be full, from a file that does not record its filters");
    else
        vb_text_add(&note, "it has no full run");
    if (device->history_count > 1)
        vb_text_add(&note, "; run %zu of %zu", device->shown_index + 1, device->history_count);
    if (device->shown_index + 1 < device->history_count)
        vb_text_add(&note, "; later ones appear only in its history");
    add_noted(document, cell, &note);
}

static void add_counts(struct vb_document *document, const struct vb_result *result) {
    struct vb_cell cell = vb_cell_text("%zu verified", vb_result_count(result, VB_VERIFIED));
    struct vb_text note = {0};
    for (enum vb_status status = VB_UNCHECKED; status < VB_STATUS_COUNT; status++) {
        size_t count = vb_result_count(result, status);
        if (count)
            vb_text_add(&note, "%s%zu %s", note.length ? ", " : "", count, vb_status_names[status]);
        if (count && status >= VB_WRONG)
            cell.tag = "faults";
    }
    add_noted(document, cell, &note);
}

static void add_noise(struct vb_document *document, const struct vb_result *result) {
    struct vb_run_noise noise;
    document->page->text.failed |= !vb_run_noise_measure(&noise, result);
    struct vb_cell cell = vb_cell_gap("unknown", NULL);
    struct vb_text note = {0};
    if (noise.cases) {
        cell = vb_cell_text("±%s",
                            vb_show_spread((struct vb_figure){.spread = noise.median / 2, .rounds = 2}).text);
        vb_text_add(&note, "median noise%s", noise.median > VB_NOISY_SPREAD ? "; a noisy run" : "");
    } else {
        vb_text_add(&note, "no case has two rounds");
    }
    if (noise.drifting)
        vb_text_add(&note, "; %zu drifting", noise.drifting);
    if (result->header.device.timestamps.distrusted[0])
        vb_text_add(&note, "; timed by the host's clock");
    add_noted(document, cell, &note);
}

void vb_overview_devices(struct vb_document *document, const struct vb_report_model *model) {
    static const struct vb_column columns[] = {{"Device"}, {"Driver"}, {"Run shown"}, {"Cases"}, {"Noise"}};
    vb_document_add(document, (struct vb_block){VB_HEADING, "Devices", "devices"});
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Devices", columns, VB_COUNT(columns)});
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        const struct vb_header *header = &device->shown.header;
        struct vb_text note = {0};
        vb_text_add(&note, "%.100s, %.100s", stated(header->device.vendor),
                    device->software ? "running on the CPU" : stated(header->device.type));
        add_noted(document, vb_cell_device(device), &note);
        vb_text_add(&note, "host: %.200s, %.200s", stated(header->host.cpu), stated(header->host.os));
        add_noted(document, vb_cell_text("%s", stated(header->device.driver)), &note);
        add_run(document, device);
        add_counts(document, &device->shown);
        add_noise(document, &device->shown);
    }
    document->backend->table_end(document);
}
