#include "report/document/document.h"

#include <stdlib.h>
#include <string.h>

size_t vb_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += !vb_continues_character(*text);
    return width;
}

void vb_document_free(struct vb_document *document) {
    for (size_t i = 0; i < document->attachments.count; i++)
        vb_text_free(&document->attachments.list[i].text);
    free(document->attachments.list);
    vb_text_free(&document->text);
    *document = (struct vb_document){0};
}

void vb_document_discard(struct vb_document *document, struct vb_text *text) {
    document->text.failed |= text->failed;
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

void vb_document_line(struct vb_document *document, const char *format, ...) {
    struct vb_text line = {0};
    va_list args;
    va_start(args, format);
    vb_text_vadd(&line, format, args);
    va_end(args);
    vb_document_add(document, (struct vb_block){VB_LINE, vb_text_string(&line)});
    vb_document_discard(document, &line);
}

void vb_document_field(struct vb_document *document, enum vb_style style, const char *label,
                       const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    vb_document_item(document, (struct vb_item){label, text, .field = true, .style = style});
}

struct vb_cell vb_cell_title(const struct vb_column *column) {
    struct vb_cell cell = {
        .note = column->note, .tag = column->tag, .style = VB_DIM, .number = column->number};
    VB_COPY(cell.text, column->title);
    return cell;
}

void vb_table_begin(struct vb_document *document, struct vb_table table) {
    document->table = table;
    document->row = 0;
    document->column = 0;
    for (size_t i = 0; i < table.column_count; i++)
        vb_table_add(document, vb_cell_title(&table.columns[i]));
}

void vb_table_add(struct vb_document *document, struct vb_cell cell) {
    document->backend->cell(document, &cell);
    document->column++;
    if (document->column == document->table.column_count) {
        document->column = 0;
        document->row++;
    }
}

void vb_document_markup(struct vb_document *document, const char *markup, ...) {
    va_list args;
    va_start(args, markup);
    for (const char *hole; (hole = strstr(markup, "{}")); markup = hole + 2) {
        vb_text_append(&document->text, markup, (size_t)(hole - markup));
        document->backend->escape(&document->text, va_arg(args, const char *));
    }
    va_end(args);
    vb_text_append(&document->text, markup, strlen(markup));
}
