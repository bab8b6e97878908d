#include "report/figures.h"
#include "report/overview/parts.h"

#include <stdlib.h>

struct vb_cell vb_cell_device(const struct vb_report_model_device *device) {
    struct vb_cell cell = vb_cell_text("%s", device->label);
    cell.tag = device->software ? "software" : NULL;
    cell.unranked = device->software;
    return cell;
}

struct vb_cell vb_cell_gap(const char *word, const char *reason) {
    struct vb_cell cell = {.gap = true, .note = reason};
    VB_COPY(cell.text, word);
    return cell;
}

struct vb_cell vb_cell_missing(const struct vb_record *record) {
    if (!record)
        return vb_cell_gap("not run", "the run has no such case");
    if (vb_record_measured(record))
        return vb_cell_gap("no figure", "the file has no usable time or work for it");
    struct vb_cell cell = vb_cell_gap(vb_status_names[record->status],
                                      *record->reason ? record->reason : "the file gives no reason");
    cell.fault = record->status != VB_SKIPPED;
    return cell;
}

void vb_cell_set_noise(struct vb_cell *cell, struct vb_figure figure) {
    cell->noisy = figure.drifting || figure.spread > VB_NOISY_SPREAD;
    const char *caveats = vb_show_caveats(figure);
    figure.spread /= 2;
    VB_FORMAT(cell->noise.text, "±%s%s%s", figure.rounds > 1 ? vb_show_spread(figure).text : "?",
              *caveats ? " " : "", caveats);
}

static void add_figure(struct vb_document *document, const struct vb_matrix *matrix, size_t figure,
                       const struct vb_report_model_device *device, bool folded) {
    struct vb_cell cell = matrix->cell(matrix->context, figure, device);
    cell.folded = folded;
    vb_table_add(document, cell);
}

static void add_device_columns(struct vb_document *document, const struct vb_report_model *model,
                               const struct vb_matrix *matrix) {
    struct vb_column columns[1 + VB_FEW_DEVICES] = {{"Figure"}};
    for (size_t d = 0; d < model->count; d++)
        columns[1 + d] =
            (struct vb_column){model->devices[d].label, .tag = vb_cell_device(&model->devices[d]).tag};
    enum vb_table_kind kind = model->count == 1 && !matrix->long_notes ? VB_TABLE_TILES : VB_TABLE_COLUMNS;
    vb_table_begin(document, (struct vb_table){kind, matrix->label, columns, 1 + model->count});
    for (size_t f = 0; f < matrix->figure_count; f++) {
        struct vb_cell title = vb_cell_text("%s", matrix->figures[f].title);
        title.note = matrix->figures[f].note;
        vb_table_add(document, title);
        for (size_t d = 0; d < model->count; d++)
            add_figure(document, matrix, f, &model->devices[d], matrix->long_notes && model->count > 1);
    }
    document->backend->table_end(document);
}

static void add_device_rows(struct vb_document *document, const struct vb_report_model *model,
                            const struct vb_matrix *matrix) {
    struct vb_column *columns = calloc(1 + matrix->figure_count, sizeof *columns);
    document->page->text.failed |= !columns;
    if (!columns)
        return;
    columns[0].title = "Device";
    for (size_t f = 0; f < matrix->figure_count; f++)
        columns[1 + f] = matrix->figures[f];
    vb_table_begin(document,
                   (struct vb_table){VB_TABLE_ROWS, matrix->label, columns, 1 + matrix->figure_count});
    for (size_t d = 0; d < model->count; d++) {
        vb_table_add(document, vb_cell_device(&model->devices[d]));
        for (size_t f = 0; f < matrix->figure_count; f++)
            add_figure(document, matrix, f, &model->devices[d], true);
    }
    document->backend->table_end(document);
    free(columns);
}

void vb_overview_matrix(struct vb_document *document, const struct vb_report_model *model,
                        const struct vb_matrix *matrix) {
    if (model->count <= VB_FEW_DEVICES)
        add_device_columns(document, model, matrix);
    else
        add_device_rows(document, model, matrix);
}
