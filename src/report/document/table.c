#include "report/document/parts.h"
#include "report/report.h"
#include "result/id.h"

void vb_table_begin(struct vb_document *document, enum vb_table_kind kind, const char *label,
                    size_t columns) {
    document->columns = columns;
    document->row = document->column = 0;
    document->form->table_begin(document, kind, label);
}

void vb_table_add(struct vb_document *document, const struct vb_cell *cell) {
    struct vb_cell shown = *cell;
    char axes[VB_ID_SIZE], words[2 * VB_ID_SIZE];
    if (cell->case_id) {
        vb_show_axes(cell->case_id, true, axes, sizeof axes);
        VB_FORMAT(words, "%.*s%s %s", (int)vb_id_kernel_length(cell->case_id), cell->case_id,
                  vb_id_mark(cell->case_id), axes);
        shown.note = words;
    }
    document->form->cell(document, &shown);
    document->column = (document->column + 1) % document->columns;
    document->row += !document->column;
}

struct vb_cell vb_cell_text(const char *format, ...) {
    struct vb_cell cell = {0};
    va_list args;
    va_start(args, format);
    vb_vformat(cell.text, sizeof cell.text, format, args);
    va_end(args);
    return cell;
}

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

void vb_cell_noise(struct vb_cell *cell, struct vb_figure figure) {
    cell->noisy = figure.drifting || figure.spread > VB_NOISY_SPREAD;
    const char *caveats = vb_show_caveats(figure);
    figure.spread /= 2;
    VB_FORMAT(cell->noise.text, "±%s%s%s", figure.rounds > 1 ? vb_show_spread(figure).text : "?",
              *caveats ? " " : "", caveats);
}

// Row and column 0 are the titles.
static struct vb_cell matrix_cell(const struct vb_report_model *model, const struct vb_matrix *matrix,
                                  size_t figure, size_t device) {
    bool few = model->count <= VB_FEW_DEVICES;
    if (!figure)
        return device ? vb_cell_device(&model->devices[device - 1]) : vb_cell_text(few ? "Figure" : "Device");
    if (!device)
        return matrix->title(matrix->context, figure - 1);
    struct vb_cell cell = matrix->cell(matrix->context, figure - 1, &model->devices[device - 1]);
    cell.folded = matrix->sentences ? model->count > 1 : !few;
    return cell;
}

void vb_document_matrix(struct vb_document *document, const struct vb_matrix *matrix) {
    size_t devices = document->model->count;
    bool few = devices <= VB_FEW_DEVICES;
    size_t rows = 1 + (few ? matrix->figures : devices), columns = 1 + (few ? devices : matrix->figures);
    enum vb_table_kind kind = few ? VB_TABLE_COLUMNS : VB_TABLE_ROWS;
    vb_table_begin(document, devices == 1 && !matrix->sentences ? VB_TABLE_TILES : kind, matrix->label,
                   columns);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            struct vb_cell cell =
                matrix_cell(document->model, matrix, few ? row : column, few ? column : row);
            vb_table_add(document, &cell);
        }
    document->form->table_end(document);
}
