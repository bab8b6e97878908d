// The table of all cases.
#include "findings/ceiling.h"
#include "report/document/parts.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

static const struct vb_cell no_figure = {.text = "–", .gap = true};

static struct vb_cell number_cell(struct vb_word word, double value, const char *unit) {
    struct vb_cell cell = {.number = true, .value = value, .unit = unit};
    VB_COPY(cell.text, word.text);
    return value > 0 && isfinite(value) ? cell : no_figure;
}

static struct vb_cell metric_cell(const struct vb_record *record, const char *name) {
    struct vb_figure figure = vb_record_figure(record, name);
    if (!figure.rounds)
        return no_figure;
    const char *unit = vb_record_find(record, name)->unit;
    if (!strcmp(unit, "ns"))
        return number_cell(vb_show_time(figure.median), figure.median, NULL);
    struct vb_cell cell =
        vb_cell_text("%s %s", vb_show_metric(record, name).text, strcmp(unit, "%") ? unit : "");
    cell.number = true;
    cell.value = figure.median;
    cell.unit = unit;
    return cell;
}

static struct vb_cell noise_cell(struct vb_figure figure) {
    struct vb_cell cell = {.number = figure.rounds > 1, .value = figure.spread};
    vb_cell_noise(&cell, figure);
    return figure.rounds ? cell : no_figure;
}

static void add_case(struct vb_document *document, const struct vb_report_model_device *device,
                     const struct vb_record *record, bool named) {
    struct vb_figure figure = vb_record_figure(record, NULL);
    double share = vb_ceiling_share(&device->shown, record);
    const struct vb_cell cells[] = {
        vb_cell_text("%s", vb_id_marked(record->id).text),
        vb_cell_device(device),
        metric_cell(record, record->primary),
        noise_cell(figure),
        number_cell(vb_show_rate(record), vb_record_rate(record), record->work_unit),
        number_cell(vb_show_share(share), share, NULL),
        metric_cell(record, "pipeline"),
        metric_cell(record, "round_trip"),
        figure.rounds ? vb_cell_text("%s", vb_status_names[record->status]) : vb_cell_missing(record),
    };
    for (size_t i = 0; i < VB_COUNT(cells); i++)
        if (named || i != 1)
            vb_table_add(document, &cells[i]);
}

void vb_document_cases(struct vb_document *document, const struct vb_report_model_device *devices,
                       size_t count) {
    static const struct vb_cell titles[] = {
        {"Case"},
        {"Device"},
        {"Time", .number = true},
        {"Noise", .number = true},
        {"Rate", .number = true},
        {"Of ceiling", .number = true},
        {"Pipeline", .number = true},
        {"Round trip", .number = true},
        {"Status"},
    };
    bool named = count > 1;
    vb_table_begin(document, VB_TABLE_CASES, "All cases", VB_COUNT(titles) - !named);
    for (size_t i = 0; i < VB_COUNT(titles); i++)
        if (named || i != 1)
            vb_table_add(document, &titles[i]);
    for (size_t d = 0; d < count; d++)
        for (size_t i = 0; i < devices[d].shown.record_count; i++)
            add_case(document, &devices[d], &devices[d].shown.records[i], named);
    document->form->table_end(document);
}
