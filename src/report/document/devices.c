// The devices, and which run stands for each.
#include "base/stats.h"
#include "report/document/parts.h"

#include <stdlib.h>
#include <string.h>

static const char *stated(const char *text) {
    return *text ? text : "not stated";
}

static void add_noted(struct vb_document *document, struct vb_cell cell, struct vb_text *note) {
    cell.note = note->length ? note->data : NULL;
    vb_table_add(document, &cell);
    document->text.failed |= note->failed;
    vb_text_free(note);
}

static void add_run(struct vb_document *document, const struct vb_report_model_device *device) {
    static const char *const kinds[] = {[VB_RUN_INTERRUPTED] = "interrupted",
                                        [VB_RUN_FILTERED] = "filtered",
                                        [VB_RUN_QUICK] = "quick",
                                        [VB_RUN_COLD] = "cold-cache"};
    const char *started = device->history[device->shown_index].started;
    struct vb_cell cell = vb_cell_text("%s", *started ? started : "undated");
    if (strlen(started) == strlen("2026-01-31T12:00:00Z") && started[10] == 'T')
        cell = vb_cell_text("%.10s %.8s UTC", started, started + 11);
    struct vb_text note = {0};
    bool full = device->kind == VB_RUN_FULL;
    cell.tag = full ? NULL : kinds[device->kind];
    vb_text_add(&note, full ? "its newest full run" : "it has no full run");
    if (device->history_count > 1)
        vb_text_add(&note, "; run %zu of %zu", device->shown_index + 1, device->history_count);
    if (device->shown_index + 1 < device->history_count)
        vb_text_add(&note, "; later ones appear only in its history");
    add_noted(document, cell, &note);
}

static void add_counts(struct vb_document *document, const struct vb_result *result) {
    struct vb_cell cell = vb_cell_text("%zu verified", vb_result_count(result, VB_VERIFIED));
    struct vb_text note = {0};
    for (enum vb_status status = VB_UNCHECKED; status < VB_STATUS_COUNT; status++)
        if (vb_result_count(result, status)) {
            vb_text_add(&note, "%s%zu %s", note.length ? ", " : "", vb_result_count(result, status),
                        vb_status_names[status]);
            cell.tag = status >= VB_WRONG ? "faults" : NULL;
        }
    add_noted(document, cell, &note);
}

static void add_noise(struct vb_document *document, const struct vb_result *result) {
    double *spreads = calloc(result->record_count + 1, sizeof *spreads);
    document->text.failed |= !spreads;
    size_t count = 0, drifting = 0;
    for (size_t i = 0; spreads && i < result->record_count; i++) {
        struct vb_figure figure = vb_record_figure(&result->records[i], NULL);
        if (figure.rounds > 1)
            spreads[count++] = figure.spread;
        drifting += figure.drifting;
    }
    struct vb_cell cell = vb_cell_gap("unknown", NULL);
    struct vb_text note = {0};
    if (count) {
        vb_cell_noise(&cell, (struct vb_figure){.spread = vb_median(spreads, count), .rounds = 2});
        vb_text_add(&note, "median noise%s", cell.noisy ? "; a noisy run" : "");
        cell = vb_cell_text("%s", cell.noise.text);
    } else {
        vb_text_add(&note, "no case has two rounds");
    }
    if (drifting)
        vb_text_add(&note, "; %zu drifting", drifting);
    if (result->header.device.timestamps.distrusted[0])
        vb_text_add(&note, "; timed by the host's clock");
    free(spreads);
    add_noted(document, cell, &note);
}

void vb_document_devices(struct vb_document *document) {
    static const char *const titles[] = {"Device", "Driver", "Run shown", "Cases", "Noise"};
    const struct vb_report_model *model = document->model;
    document->form->heading(document, "devices", "Devices");
    vb_table_begin(document, VB_TABLE_DEVICES, "Devices", VB_COUNT(titles));
    struct vb_text note = {0};
    for (size_t i = 0; i < VB_COUNT(titles); i++)
        add_noted(document, vb_cell_text("%s", titles[i]), &note);
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        const struct vb_result *result = &device->shown;
        vb_text_add(&note, "%.100s, %.100s", stated(result->header.device.vendor),
                    device->software ? "running on the CPU" : stated(result->header.device.type));
        add_noted(document, vb_cell_device(device), &note);
        vb_text_add(&note, "host: %.200s, %.200s", stated(result->header.host.cpu),
                    stated(result->header.host.os));
        add_noted(document, vb_cell_text("%s", stated(result->header.device.driver)), &note);
        add_run(document, device);
        add_counts(document, result);
        add_noise(document, result);
    }
    document->form->table_end(document);
}
