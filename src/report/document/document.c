#include "report/document/document.h"

#include <stdlib.h>

void vb_document_free(struct vb_document *document) {
    for (size_t i = 0; i < document->attachment_count; i++)
        vb_text_free(&document->attachments[i].text);
    free(document->attachments);
    *document = (struct vb_document){0};
}

void vb_document_discard(struct vb_document *document, struct vb_text *text) {
    document->page->text.failed |= text->failed;
    vb_text_free(text);
}

void vb_document_begin(struct vb_document *document, const struct vb_cover *cover) {
    document->backend->begin(document, cover);
}

void vb_document_end(struct vb_document *document, const struct vb_cover *cover) {
    if (document->backend->end)
        document->backend->end(document, cover);
}

void vb_document_heading(struct vb_document *document, struct vb_heading heading) {
    document->backend->heading(document, &heading);
}

void vb_document_section(struct vb_document *document, const char *anchor, const char *text) {
    vb_document_heading(document, (struct vb_heading){.text = text, .anchor = anchor});
}

void vb_document_paragraph(struct vb_document *document, enum vb_style style, const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    document->backend->paragraph(document, style, text);
}

void vb_document_space(struct vb_document *document) {
    if (document->backend->space)
        document->backend->space(document);
}

void vb_fold_begin(struct vb_document *document, const char *title, size_t count) {
    document->backend->fold_begin(document, title, count);
}

void vb_fold_end(struct vb_document *document) {
    if (document->backend->fold_end)
        document->backend->fold_end(document);
}

void vb_list_add(struct vb_document *document, struct vb_item item) {
    document->backend->item(document, &item);
    document->items++;
}

void vb_list_end(struct vb_document *document) {
    if (document->items && document->backend->list_end)
        document->backend->list_end(document);
    document->items = 0;
}

void vb_chart_begin(struct vb_document *document, const struct vb_chart_block *chart) {
    if (document->backend->chart_begin)
        document->backend->chart_begin(document, chart);
    vb_document_heading(document, (struct vb_heading){.text = chart->title, .minor = true});
    vb_document_paragraph(document, VB_PLAIN, "%s", chart->caption);
}

void vb_chart_add(struct vb_document *document, const struct vb_drawing *drawing) {
    if (document->backend->drawing)
        document->backend->drawing(document, drawing);
}

void vb_chart_end(struct vb_document *document, const struct vb_chart_block *chart) {
    if (document->backend->chart_end)
        document->backend->chart_end(document, chart);
}

void vb_table_begin(struct vb_document *document, struct vb_table table) {
    document->table = table;
    document->row = 0;
    document->column = 0;
    if (document->backend->table_begin)
        document->backend->table_begin(document);
    for (size_t i = 0; i < table.column_count; i++) {
        const struct vb_column *column = &table.columns[i];
        struct vb_cell title = {
            .note = column->note, .tag = column->tag, .style = VB_DIM, .number = column->number};
        VB_COPY(title.text, column->title);
        vb_table_add(document, title);
    }
}

void vb_table_add(struct vb_document *document, struct vb_cell cell) {
    document->backend->cell(document, &cell);
    document->column++;
    if (document->column == document->table.column_count) {
        document->column = 0;
        document->row++;
    }
}

void vb_table_end(struct vb_document *document) {
    document->backend->table_end(document);
    document->table = (struct vb_table){0};
}

struct vb_cell vb_cell_text(const char *format, ...) {
    struct vb_cell cell = {0};
    va_list args;
    va_start(args, format);
    vb_vformat(cell.text, sizeof cell.text, format, args);
    va_end(args);
    return cell;
}

struct vb_cell vb_cell_figure(bool known, struct vb_word word, double value) {
    if (!known)
        return (struct vb_cell){.text = "–", .brief = "-", .gap = true};
    struct vb_cell cell = {.number = true, .value = value};
    VB_COPY(cell.text, word.text);
    return cell;
}
