#include "report/overview/parts.h"

#include "report/conditions.h"

struct vb_cell vb_cell_device(const struct vb_report_model_device *device) {
    struct vb_cell cell = vb_cell_text(device->label);
    cell.tag = device->software ? "software" : NULL;
    cell.unranked = device->software;
    return cell;
}

struct vb_cell vb_cell_started(const struct vb_report_model_run *run) {
    const char *started = run->started;
    if (strlen(started) == strlen("2026-01-31T12:00:00Z") && started[10] == 'T')
        return vb_cell_text(vb_phrase("%.10s %.8s UTC", started, started + 11).text);
    return vb_cell_text(*started ? started : "undated");
}

struct vb_cell vb_cell_counts(const struct vb_assessment *assessment) {
    if (!assessment->compared)
        return vb_cell_text(vb_phrase("%zu broken", assessment->broken).text);
    return vb_cell_text(vb_phrase("%zu judged, %zu undecided, %zu broken", assessment->judged,
                                  assessment->undecided, assessment->broken)
                            .text);
}

struct vb_cell vb_cell_outcome(const struct vb_assessment *assessment, struct vb_outcome_words words) {
    struct vb_phrase amiss = {""};
    if (assessment->broken)
        vb_phrase_join(&amiss, ", ", "broken");
    if (assessment->changed)
        vb_phrase_join(&amiss, ", ", words.changed);
    if (assessment->slower)
        vb_phrase_join(&amiss, ", ", words.slower);
    if (*amiss.text) {
        struct vb_cell cell = vb_cell_text(amiss.text);
        cell.style = VB_RED;
        return cell;
    }
    if (vb_assessment_is_undecided(assessment))
        return vb_cell_gap("undecided", NULL);
    bool partial = assessment->undecided || assessment->absent;
    return vb_cell_text(vb_phrase("%s%s", words.not_slower, partial ? " in those judged" : "").text);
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
    cell.style = record->status == VB_SKIPPED ? VB_PLAIN : VB_RED;
    return cell;
}

void vb_cell_set_noise(struct vb_cell *cell, struct vb_figure figure) {
    if (figure.drifting || figure.spread > VB_NOISY_SPREAD)
        cell->style = VB_YELLOW;
    const char *caveats = vb_show_caveats(figure);
    VB_FORMAT(cell->noise.text, "+-%s%s%s", figure.rounds > 1 ? vb_show_spread(figure.spread / 2).text : "?",
              *caveats ? " " : "", caveats);
}

void vb_overview_matrix(struct vb_document *document, const struct vb_report_model *model,
                        const struct vb_matrix *matrix) {
    bool device_rows = model->count > VB_FEW_DEVICES;
    size_t rows = device_rows ? model->count : matrix->figure_count;
    size_t count = device_rows ? matrix->figure_count : model->count;
    struct vb_column columns[VB_MAX_COLUMNS] = {{device_rows ? "Device" : "Figure"}};
    for (size_t i = 0; i < count; i++)
        if (device_rows)
            columns[1 + i] = matrix->figures[i];
        else
            columns[1 + i] =
                (struct vb_column){model->devices[i].label, .tag = vb_cell_device(&model->devices[i]).tag};
    enum vb_table_kind kind = device_rows ? VB_TABLE_ROWS : VB_TABLE_COLUMNS;
    if (model->count == 1 && !matrix->long_notes)
        kind = VB_TABLE_TILES;

    vb_table_begin(document, (struct vb_table){kind, matrix->label, columns, 1 + count});
    for (size_t row = 0; row < rows; row++) {
        if (device_rows)
            vb_table_add(document, vb_cell_device(&model->devices[row]));
        else
            vb_table_add(document, vb_cell_title(&matrix->figures[row]));
        for (size_t i = 0; i < count; i++) {
            size_t figure = device_rows ? i : row, device = device_rows ? row : i;
            struct vb_cell cell = matrix->cell(matrix->context, figure, &model->devices[device]);
            cell.folded = device_rows || (matrix->long_notes && model->count > 1);
            vb_table_add(document, cell);
        }
    }
    document->backend->table_end(document);
}
