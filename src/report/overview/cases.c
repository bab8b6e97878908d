// The table of all cases.
#include "report/conditions.h"
#include "report/costs.h"
#include "report/overview/parts.h"
#include "report/roofs.h"
#include "report/variant_labels.h"

static void add_case(struct vb_document *document, const struct vb_report_model_device *device,
                     const struct vb_record *record, const char *label, bool names_device) {
    struct vb_figure figure = vb_record_figure(record, NULL);
    struct vb_cell time = vb_cell_metric(record, NULL),
                   noise = vb_cell_figure(figure.rounds, "", figure.spread);
    if (time.unit && strcmp(time.unit, "%"))
        VB_EXTEND(time.text, " %s", time.unit);
    noise.number = figure.rounds > 1;
    if (figure.rounds)
        vb_cell_set_noise(&noise, figure);
    struct vb_cell name =
        vb_cell_text(*label ? label : vb_id_marked(record->id, record->vendor_specific).text);
    name.note = *label ? record->id : NULL;
    vb_table_add(document, name);
    if (names_device)
        vb_table_add(document, vb_cell_device(device));
    vb_table_add(document, time);
    vb_table_add(document, noise);
    vb_table_add(document, vb_cell_rate(record));
    vb_table_add(document, vb_cell_ceiling(&device->shown, record));
    for (enum vb_cost cost = 0; cost < VB_COST_EXECUTION; cost++)
        vb_table_add(document, vb_cell_cost(record, cost));
    struct vb_cell status =
        figure.rounds ? vb_cell_text(vb_status_names[record->status]) : vb_cell_missing(record);
    struct vb_phrase conditions = vb_show_case_conditions(&device->shown, record);
    if (!figure.rounds && record->details.warnings.count)
        conditions = vb_phrase("%s; %s", status.note, vb_show_warnings(record).text);
    if (figure.rounds && record->details.warnings.count)
        status.style = VB_YELLOW;
    if ((figure.rounds || record->details.warnings.count) && *conditions.text)
        status.note = conditions.text;
    vb_table_add(document, status);
}

static void add_table(struct vb_document *document, const struct vb_report_model_device *devices,
                      size_t count) {
    static const char *const figures[] = {"Noise", "Rate", "Of ceiling"};
    struct vb_column columns[VB_COUNT(figures) + VB_COST_COUNT + 3] = {{"Case"}};
    size_t used = 1;
    if (count > 1)
        columns[used++].title = "Device";
    // Execution is a kernel's main figure, so it comes first, beside its noise and its rate.
    columns[used++] =
        (struct vb_column){vb_costs[VB_COST_EXECUTION].title, .number = true, .note = "or result"};
    for (size_t i = 0; i < VB_COUNT(figures); i++)
        columns[used++] = (struct vb_column){figures[i], .number = true};
    for (enum vb_cost cost = 0; cost < VB_COST_EXECUTION; cost++)
        columns[used++] = (struct vb_column){vb_costs[cost].title, .number = true};
    columns[used++].title = "Status";
    vb_table_begin(document, (struct vb_table){VB_TABLE_CASES, "All cases", columns, used});
    for (size_t d = 0; d < count; d++) {
        struct vb_string_list labels = {0};
        document->text.failed |= !vb_variant_labels(&labels, &devices[d].shown, VB_LABEL_POINT);
        for (size_t i = 0; i < labels.count; i++)
            add_case(document, &devices[d], &devices[d].shown.records[i], labels.list[i], count > 1);
        vb_string_list_free(&labels);
    }
    document->backend->table_end(document);
}

// GitHub shows only the first 500 KiB of a file, so with many devices each gets a file for its cases.
static void add_device_tables(struct vb_document *document, const struct vb_report_model *model) {
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        struct vb_phrase title = vb_phrase("%s%s", device->label, device->software ? " (software)" : "");
        if (model->count <= VB_FEW_DEVICES) {
            vb_document_add(document, (struct vb_block){VB_FOLD, title.text});
            add_table(document, device, 1);
            vb_document_add(document, (struct vb_block){VB_FOLD_END});
            continue;
        }
        struct vb_document part = {document->backend};
        document->backend->begin(&part, &(struct vb_cover){title.text});
        add_table(&part, device, 1);
        struct vb_attachment file = {.text = part.text};
        VB_FORMAT(file.name, "cases-%zu.md", i + 1);
        document->backend->attach(document, title.text, file);
    }
}

void vb_overview_cases(struct vb_document *document, const struct vb_report_model *model) {
    vb_document_add(document, (struct vb_block){VB_HEADING, "All cases", "cases"});
    vb_document_paragraph(
        document, VB_PLAIN,
        "%s A case that the host times has its main figure in place of execution. A dash is "
        "a figure that the case does not have.",
        VB_COSTS_LEGEND);
    if (document->backend->attach)
        add_device_tables(document, model);
    else
        add_table(document, model->devices, model->count);
}
