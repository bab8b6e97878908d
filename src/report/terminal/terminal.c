// The back end for a terminal. It cannot show a drawing, and its folds are always open.
#include "report/terminal/table.h"

enum { FIELD_INDENT = 9, LABEL_INDENT = 2, TEXT_INDENT = 4 };

static void paragraph(struct vb_document *document, enum vb_style style, const char *text) {
    vb_page_wrap(document->page, style, 0, 0, text);
}

// The reader has just typed the command, and needs no title.
static void begin(struct vb_document *document, const struct vb_cover *cover) {
    if (cover->summary)
        paragraph(document, VB_PLAIN, cover->summary);
}

static void space(struct vb_document *document) {
    vb_page_newline(document->page);
}

static void heading(struct vb_document *document, const struct vb_heading *heading) {
    struct vb_page *page = document->page;
    enum vb_style style = heading->style ? heading->style : VB_BOLD;
    size_t width = vb_text_width(heading->text) + 1;
    if (!heading->minor)
        vb_page_newline(page);
    if (!heading->ruled || width >= VB_COLUMNS) {
        vb_page_wrap(page, style, 0, heading->minor ? 1 : 0, heading->text);
        return;
    }
    char rule[VB_COLUMNS] = "";
    for (size_t i = 0; i < VB_COLUMNS - width; i++)
        rule[i] = '-';
    vb_page_add(page, style, "%s ", heading->text);
    vb_page_add(page, VB_DIM, "%s", rule);
    vb_page_newline(page);
}

static void fold_begin(struct vb_document *document, const char *title, size_t count) {
    (void)count;
    vb_document_section(document, NULL, title);
}

static void item(struct vb_document *document, const struct vb_item *item) {
    struct vb_page *page = document->page;
    if (item->field) {
        vb_page_paragraph(page, item->style, item->label ? item->label : "", FIELD_INDENT, "%s", item->text);
        return;
    }
    if (item->label)
        vb_page_wrap(page, item->label_style, 0, LABEL_INDENT, item->label);
    vb_page_wrap(page, item->style, 0, item->label || item->nested ? TEXT_INDENT : LABEL_INDENT, item->text);
}

const struct vb_backend vb_terminal_backend = {
    .narrow = true,
    .read_from_end = true,
    .begin = begin,
    .heading = heading,
    .paragraph = paragraph,
    .space = space,
    .fold_begin = fold_begin,
    .item = item,
    .table_begin = vb_terminal_table_begin,
    .cell = vb_terminal_table_add,
    .table_end = vb_terminal_table_end,
};
