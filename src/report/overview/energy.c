// The table of what --energy measured. A report without such a run has none.
#include "report/conditions.h"
#include "report/overview/parts.h"

static void add_case(struct vb_document *document, const struct vb_report_model_device *device,
                     const struct vb_record *record) {
    const struct vb_energy *energy = &record->details.energy;
    struct vb_cell id = vb_cell_text(vb_id_marked(record->id, record->vendor_specific).text);
    struct vb_phrase conditions = vb_show_case_conditions(&device->energy, record);
    id.note = *conditions.text ? conditions.text : NULL;
    struct vb_cell power = vb_cell_watts(energy->watts);
    if (energy->spread > 0)
        vb_cell_set_noise(&power, (struct vb_figure){.spread = energy->spread, .rounds = 2});
    vb_table_add(document, id);
    struct vb_cell name = vb_cell_device(device);
    name.note = *device->energy.header.started ? device->energy.header.started : NULL;
    vb_table_add(document, name);
    vb_table_add(document, vb_cell_rate(record));
    vb_table_add(document, power);
    vb_table_add(document, vb_cell_watts(energy->idle_watts));
    vb_table_add(document, vb_cell_efficiency(record));
}

void vb_overview_energy(struct vb_document *document, const struct vb_report_model *model) {
    static const struct vb_column columns[] = {
        {"Case"},
        {"Device"},
        {"Rate", .number = true},
        {"Power", .number = true},
        {"Idle", .number = true},
        {"Work per joule", .number = true},
    };
    size_t cases = 0;
    for (size_t d = 0; d < model->count; d++) {
        const struct vb_result *result = &model->devices[d].energy;
        cases += vb_conditions_tally(result->records, result->record_count).with_energy;
    }
    if (!cases)
        return;
    vb_document_add(document, (struct vb_block){VB_HEADING, "Energy", "energy"});
    vb_document_paragraph(document, VB_PLAIN,
                          "These are from each device's newest run with --energy. Power is what the device's "
                          "own sensor reported while the case was held, and idle "
                          "is the same at rest. Vendors' sensors cover different parts of a card.");
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Energy", columns, VB_COUNT(columns)});
    for (size_t d = 0; d < model->count; d++) {
        const struct vb_result *result = &model->devices[d].energy;
        for (size_t i = 0; i < result->record_count; i++)
            if (vb_record_energy(&result->records[i]).watts > 0)
                add_case(document, &model->devices[d], &result->records[i]);
    }
    document->backend->table_end(document);
}
