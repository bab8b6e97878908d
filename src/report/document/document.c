#include "report/document/document.h"

#include <stdlib.h>

void vb_document_free(struct vb_document *document) {
    for (size_t i = 0; i < document->attachments.count; i++)
        vb_text_free(&document->attachments.list[i].text);
    free(document->attachments.list);
    *document = (struct vb_document){0};
}

void vb_document_discard(struct vb_document *document, struct vb_text *text) {
    document->page->text.failed |= text->failed;
    vb_text_free(text);
}

void vb_document_add(struct vb_document *document, struct vb_block block) {
    document->backend->block(document, &block);
}

void vb_document_item(struct vb_document *document, struct vb_item item) {
    document->backend->item(document, &item);
}

void vb_document_paragraph(struct vb_document *document, enum vb_style style, const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    vb_document_add(document, (struct vb_block){VB_PARAGRAPH, text, .style = style});
}

void vb_table_begin(struct vb_document *document, struct vb_table table) {
    document->table = table;
    document->row = 0;
    document->column = 0;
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
