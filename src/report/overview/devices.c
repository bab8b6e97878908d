// The table of devices, which says which run stands for each.
#include "report/conditions.h"
#include "report/overview/parts.h"

static const char *stated(const char *text) {
    return *text ? text : "not stated";
}

static void add_noted(struct vb_document *document, struct vb_cell cell, const char *note) {
    cell.note = *note ? note : NULL;
    vb_table_add(document, cell);
}

static void add_run(struct vb_document *document, const struct vb_report_model_device *device) {
    const struct vb_report_model_run *run = &device->history[device->shown_index];
    struct vb_cell cell = vb_cell_started(run);
    cell.tag = device->kind < VB_RUN_MAYBE_FULL ? run->kind_name : NULL;
    char note[256] = "it has no full run";
    if (device->kind == VB_RUN_FULL)
        VB_COPY(note, "its newest full run");
    else if (device->kind == VB_RUN_MAYBE_FULL)
        VB_COPY(note, "its newest run that may be full, from a file that does not record its filters");
    if (device->side_by_side)
        VB_EXTEND(note, "%s with this driver", device->kind == VB_RUN_MAYBE_FULL ? "," : "");
    else if (device->history_count > 1)
        VB_EXTEND(note, "; run %zu of %zu", device->shown_index + 1, device->history_count);
    if (device->shown_index + 1 < device->history_count)
        VB_EXTEND(note, "; later ones are under Runs");

    const struct vb_values *labels = &device->shown.header.labels;
    struct vb_text labelled = {0};
    vb_text_add(&labelled, "%s", note);
    for (size_t i = 0; i < labels->count; i++)
        vb_text_add(&labelled, "%s%s=%s", i ? ", " : "; labels: ", labels->list[i].name,
                    vb_show_label_value(&labels->list[i]).text);
    add_noted(document, cell, vb_text_string(&labelled));
    vb_document_discard(document, &labelled);
}

static void add_driver(struct vb_document *document, const struct vb_report_model_device *device) {
    const struct vb_header *header = &device->shown.header;
    const struct vb_report_model_run *newest = &device->history[device->history_count - 1];
    struct vb_phrase note = {""};
    if (strcmp(newest->driver, header->device.driver) != 0)
        note = vb_phrase("newest driver: %s, in run %zu; ", stated(newest->driver), device->history_count);
    VB_EXTEND(note.text, "host: %.200s, %.200s", stated(header->host.cpu), stated(header->host.os));
    add_noted(document, vb_cell_text(stated(header->device.driver)), note.text);
}

static void add_counts(struct vb_document *document, const struct vb_result *result) {
    struct vb_cell cell = vb_cell_text(vb_phrase("%zu verified", vb_result_count(result, VB_VERIFIED)).text);
    cell.tag = vb_result_count(result, VB_WRONG) || vb_result_count(result, VB_FAILED) ? "faults" : NULL;
    add_noted(document, cell, vb_show_statuses(result, VB_UNCHECKED).text);
}

static void add_noise(struct vb_document *document, const struct vb_result *result) {
    struct vb_run_noise noise = vb_run_noise_measure(document, result);
    struct vb_cell cell = vb_cell_gap("unknown", NULL);
    char note[256] = "no case has two rounds";
    if (noise.cases) {
        cell = vb_cell_text(vb_phrase("+-%s", vb_show_spread(noise.median / 2).text).text);
        VB_FORMAT(note, "median noise%s", noise.median > VB_NOISY_SPREAD ? "; a noisy run" : "");
    }
    if (noise.drifting)
        VB_EXTEND(note, "; %zu drifting", noise.drifting);
    if (result->header.device.timestamps.distrusted[0])
        VB_EXTEND(note, "; timed by the host's clock");
    else if (noise.by_host)
        VB_EXTEND(note, "; %zu timed by the host's clock", noise.by_host);
    add_noted(document, cell, note);
}

static void add_conditions(struct vb_document *document, const struct vb_result *result) {
    struct vb_conditions_tally tally = vb_conditions_tally(result->records, result->record_count);
    struct vb_phrase caveats = vb_show_run_caveats(result), note = vb_show_readings(&tally);
    if (!*note.text)
        note = vb_phrase("no clocks recorded");
    vb_phrase_join(&note, ", ", vb_show_memory_types(&tally).text);
    add_noted(document, vb_cell_text(*caveats.text ? caveats.text : "warm caches"), note.text);
}

void vb_overview_devices(struct vb_document *document, const struct vb_report_model *model) {
    static const struct vb_column columns[] = {{"Device"}, {"Driver"}, {"Run shown"},
                                               {"Cases"},  {"Noise"},  {"Conditions"}};
    vb_document_add(document, (struct vb_block){VB_HEADING, "Devices", "devices"});
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Devices", columns, VB_COUNT(columns)});
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        const struct vb_header *header = &device->shown.header;
        char note[512];
        VB_FORMAT(note, "%.100s, %.100s", stated(header->device.vendor),
                  device->software ? "running on the CPU" : stated(header->device.type));
        if (*device->card && !strstr(device->label, device->card))
            VB_EXTEND(note, ", card %s", device->card);
        add_noted(document, vb_cell_device(device), note);
        add_driver(document, device);
        add_run(document, device);
        add_counts(document, &device->shown);
        add_noise(document, &device->shown);
        add_conditions(document, &device->shown);
    }
    document->backend->table_end(document);
}
