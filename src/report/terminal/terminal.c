// The back end for a terminal. It cannot show a drawing, and its folds are always open.
#include "report/terminal/table.h"

#include <string.h>

enum { FIELD_INDENT = 9, LABEL_INDENT = 2, TEXT_INDENT = 4 };

// The reader has just typed the command, and needs no title.
static void begin(struct vb_document *document, const struct vb_cover *cover) {
    if (cover->summary)
        vb_page_wrap(document->page, VB_PLAIN, 0, 0, cover->summary);
}

static void block(struct vb_document *document, const struct vb_block *block) {
    struct vb_page *page = document->page;
    enum vb_block_kind kind = block->kind;
    if (kind == VB_SPACE || kind == VB_HEADING || kind == VB_RULED_HEADING || kind == VB_FOLD)
        vb_page_newline(page);
    if (!block->text)
        return;
    enum vb_style style = block->style || kind == VB_PARAGRAPH ? block->style : VB_BOLD;
    size_t width = vb_text_width(block->text) + 1;
    if (kind != VB_RULED_HEADING || width >= VB_COLUMNS) {
        vb_page_wrap(page, style, 0, kind == VB_SUBHEADING ? 1 : 0, block->text);
        return;
    }
    char rule[VB_COLUMNS] = "";
    memset(rule, '-', VB_COLUMNS - width);
    vb_page_add(page, style, "%s ", block->text);
    vb_page_add(page, VB_DIM, "%s", rule);
    vb_page_newline(page);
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
    .block = block,
    .item = item,
    .cell = vb_terminal_table_add,
    .table_end = vb_terminal_table_end,
};
